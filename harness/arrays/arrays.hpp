// All the arrays of a case, which are allocated, given inputs and reset together.
#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "arrays/array.hpp"
#include "arrays/column.hpp"
#include "paceline/precision.hpp"

namespace paceline::detail {

struct NamedPrecision {
  Precision inputs;
  Precision accumulator;
};

class Arrays {
 public:
  // A sanitizer has its own guards, and its own record of what was never written.
  explicit Arrays(bool is_sanitized);
  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;
  ~Arrays();

  Array& add(const std::string& name, long count, const ElementType& type, Role role,
             Random random);

  // Allocates the arrays that have no memory yet, or throws if they do not all fit.
  void allocate();

  // The set-up is all that the benchmark does before c.run, apart from the reference.
  bool is_setting_up() const { return is_setting_up_; }
  bool has_reference() const { return has_reference_; }
  void start_reference();
  void end_reference();
  void start_run();

  // An array that the set-up reads through its pointer must keep its values. On the host, the page
  // tables show such a read.
  void watch_exposed_arrays();
  void fix_accessed_arrays();

  std::unique_ptr<Snapshot> snapshot(FunctionRef<SharedBuffer&> job);
  void rebuild_after_fork(const InputSet& inputs, SharedBuffer& shared);

  // The relative size of a perturbation: a few units in the last place of the coarsest type, or one
  // for an input of a half type.
  double perturbation() const;

  InputSet declared_set() const { return InputSet(arrays_.size()); }
  bool fetch(const InputSet& inputs);  // false if a generator fails
  bool is_loaded(const InputSet& inputs) const;
  void load(const InputSet& inputs);

  void poison_bands(Poison poison);
  void poison_local_memory(Poison poison) const;  // it does not wait for the device
  void make_fresh(Poison poison);  // the loaded values in in_out arrays, and poison in outputs
  void restore();
  void upload();
  void download();

  std::uint64_t output_digest();

  // Counts the zeros, denormals, infinities and NaNs in the in_out arrays.
  long abnormal_values();

  double bytes() const;
  bool is_large() const { return bytes() > 64e6; }
  bool has(Role role) const;

  template <typename Predicate>
  std::vector<Array*> where(Predicate predicate) {
    std::vector<Array*> found;
    for (Array& array : arrays_) {
      if (std::invoke(predicate, array)) found.push_back(&array);
    }
    return found;
  }
  const std::vector<Array*>& checked() const { return checked_; }

  // Of the checked arrays that have no test of their own, once the reference has started.
  const std::vector<Column>& columns() const { return columns_; }

  std::size_t size() const { return arrays_.size(); }
  auto begin() { return arrays_.begin(); }
  auto end() { return arrays_.end(); }
  auto begin() const { return arrays_.begin(); }
  auto end() const { return arrays_.end(); }

  std::optional<NamedPrecision> named_precision;  // from c.precision

 private:
  bool is_sanitized_;
  bool is_setting_up_ = true;
  bool has_reference_ = false;
  std::deque<Array> arrays_;  // buffers point into it
  std::vector<Array*> checked_;
  std::vector<Column> columns_;
};

// "x, y and z"
std::string names_of(const std::vector<Array*>& arrays);

}  // namespace paceline::detail

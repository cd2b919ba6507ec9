// One array of a case, on the host and on the device.
#pragma once

#include <optional>
#include <string>

#include "arrays/device_memory.hpp"
#include "arrays/initial_values.hpp"
#include "arrays/poison.hpp"
#include "paceline/case.hpp"
#include "tolerance/compare.hpp"

namespace paceline::detail {

class Arrays;

class Array : public ArrayAccess {
 public:
  Array(Arrays& owner, std::size_t index, std::string name, long size, const ElementType& type,
        Role role, Random random);

  std::size_t index() const { return index_; }  // among the case's arrays
  const std::string& name() const { return name_; }
  Role role() const { return role_; }
  const ElementType& type() const { return type_; }
  Elements elements(void* values = nullptr) const { return {type_, values, count}; }
  std::size_t bytes() const { return count * type_.bytes; }
  bool has_initial_values() const { return role_ == Role::input || role_ == Role::in_out; }
  bool is_checked() const { return role_ == Role::in_out || role_ == Role::output; }
  bool is_allocated() const { return working_.has_value(); }
  double host_bytes_needed() const;
  double device_bytes_needed() const;

  // What the benchmark calls.
  void open_device() override;
  void open_data() override;
  void open_initial(long index) override;
  void open_expected(long index) override;
  void read(long index, void* value) override;
  void write(const void* values) override;
  void set_range(double low, double high) override;
  void set_tolerance(double relative, double absolute) override;

  void allocate(bool has_bands);
  void generate(FunctionRef<void*, Random> fill, bool may_vary, bool is_random);

  // Between these two calls, the reference may read the array without making it fixed.
  void open_to_reference();
  void close_after_reference();
  void open_to_run();

  // A fixed array keeps its declared values: the set-up depends on them, or there are no others.
  bool varies() const { return has_initial_values() && !is_fixed_; }
  bool has_other_draws() const { return varies() && values_.has_other_draws(); }
  void fix() { is_fixed_ = true; }
  bool is_exposed() const { return is_exposed_; }  // the set-up has its pointer
  void start_watching();
  void fix_if_accessed();

  InitialValues& values() { return values_; }
  const Draw& loaded() const { return loaded_; }
  void load(const Draw& draw);

  // A snapshot does not inherit the memory that calls write, and makes its inputs anew on the host.
  void wipe_in_forks(bool wiped);
  void rebuild_after_fork(const Draw& draw, SharedBuffer& shared, double perturbation);

  GuardedMemory& memory() { return *working_; }
  void poison_bands(Poison poison);
  void poison_scratch();
  void upload();
  void download();
  Elements downloaded();  // what the device holds now
  void restore();

  // The checks for a write out of bounds, and for a write to an input.
  std::optional<std::string> overrun() const;
  bool was_changed() const;
  void note_unchanged();
  const char* describe_fault(const void* address) const;

  const std::optional<Tolerance>& own_tolerance() const { return own_tolerance_; }

  // A test of the benchmark's own judges it, and the reference does not.
  bool has_own_test() const { return has_own_test_; }
  void leave_to_own_test() { has_own_test_ = true; }

 private:
  void* fetched();
  void check_index(long index) const;
  void expose();

  Arrays* owner_;
  std::size_t index_;
  std::string name_;
  std::string past_end_text_;  // ready for a signal handler
  std::string before_start_text_;
  const ElementType& type_;
  Role role_;
  InitialValues values_;
  Draw loaded_;
  bool is_fixed_ = false;
  bool is_generated_ = false;
  bool is_read_ = false;
  bool is_exposed_ = false;
  bool is_watched_ = false;
  bool has_own_test_ = false;
  std::optional<Tolerance> own_tolerance_;
  std::optional<GuardedMemory> working_;
  std::optional<DeviceMemory>
      initial_on_device_;  // what `restore` copies from, on the device itself
  HostMemory initial_;
  HostMemory fetched_;
  std::uint64_t input_digest_ = 0;
};

}  // namespace paceline::detail

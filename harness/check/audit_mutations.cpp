#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <stdexcept>

#include "arrays/host_copies.hpp"
#include "check/audit.hpp"
#include "check/long_sums.hpp"
#include "check/validation.hpp"
#include "core/case_errors.hpp"
#include "tolerance/precisions.hpp"
#include "tolerance/tolerance.hpp"

namespace paceline::detail {
namespace {

double rounded_to(double value, int bits) {
  if (value == std::trunc(value)) return value;  // it may be an index
  const std::uint64_t place = std::uint64_t{1} << (std::numeric_limits<double>::digits - bits);
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) + place / 2) & ~(place - 1));
}

template <typename Change>
void change_each(const Elements& values, Change change) {
  edit_typed(values, [&]<typename T>(T* data) {
    parallel_ranges(values.count, light_grain, [&](long begin, long end) {
      for (long i = begin; i < end; ++i) {
        data[i] =
            static_cast<T>(change(static_cast<double>(data[i]), values.count - i, values.count));
      }
    });
  });
}

class MutationAudit {
 public:
  explicit MutationAudit(Verifier& verifier)
      : verifier_(&verifier), arrays_(&verifier.arrays()), kernel_(verifier.exchange_call(call_)) {
    verifier.looks_for_late_work = false;
  }
  MutationAudit(const MutationAudit&) = delete;
  MutationAudit& operator=(const MutationAudit&) = delete;
  ~MutationAudit() {
    verifier_->exchange_call(kernel_);
    verifier_->looks_for_late_work = true;
  }

  long run() {
    for (Array& array : *arrays_) {
      overrun(array, array.count);
      overrun(array, -1);
    }
    change_an_input_later();
    cache_the_first_outputs();
    depend_on_old_outputs();
    drop_the_signs();
    round_the_inputs();
    drop_the_last_terms();
    return spoilings_;
  }

 private:
  bool is_caught() {
    try {
      Validation(*verifier_).run();
    } catch (const WrongAnswer&) {
      verifier_->repair();
      return true;
    }
    return false;
  }

  // A mutant may survive if it changes no output by more than the share `harmless`: in this kernel,
  // it is no bug.
  void expect_caught(const std::string& mutation, const std::function<void()>& call,
                     double harmless = -1) {
    call_ = call;
    if (is_caught()) {
      ++spoilings_;
      return;
    }
    if (harmless >= 0) {
      largest_effect_ = 0;
      call_ = [&] { call_both(call); };
      if (is_caught() || largest_effect_ <= std::max(harmless, lost_in_rounding())) return;
    }
    throw std::runtime_error("audit: the check passed although " + mutation +
                             "; tighten its tolerance, or allow its inputs more values");
  }

  // The share of a result that the half types, or a precision that the case names, may change.
  double lost_in_rounding() const {
    double share = 0;
    for (const Column& column : arrays_->columns()) {
      if (!is_narrow_float(column.type()) && !arrays_->named_precision) continue;
      share = std::max(share, 3 * default_tolerance(*arrays_, column).relative);
    }
    return share;
  }

  // Makes the right call and the mutant's from the same state, and records how far they differ.
  void call_both(FunctionRef<> mutant) {
    const HostCopies before(arrays_->checked());
    kernel_();
    const HostCopies right(arrays_->checked());
    before.put_back();
    mutant();
    for (const Column& column : arrays_->columns()) {
      void* const wanted = right.of(column.array()).data;
      const Elements got = column.downloaded();
      double difference = 0;
      double size = std::numeric_limits<double>::min();
      for (long i = 0; i < got.count; ++i) {
        const double value = column.element_in(wanted, i).at(0);
        if (!std::isfinite(value)) continue;
        difference = std::max(difference, std::abs(got.at(i) - value));
        size = std::max(size, std::abs(value));
      }
      largest_effect_ = std::max(largest_effect_, difference / size);
    }
  }

  // The kernel sees `change(value, elements from it to the end, all elements)` in place of each
  // value.
  template <typename Change>
  void misread(const ArrayList& group, const std::string& mutation, double harmless,
               Change change) {
    if (group.empty()) return;
    ArrayList inputs = group;
    std::erase_if(inputs, std::mem_fn(&Array::is_checked));
    const auto mutant = [&] {
      const HostCopies before(inputs);
      const HostCopies changed(group);
      for (const Array* array : group) {
        edit_fields(changed.of(*array), [&](const Elements& values, long /*number*/) {
          if (is_floating(values.type)) change_each(values, change);
        });
      }
      changed.put_back();
      kernel_();
      before.put_back();
    };
    expect_caught(mutation, mutant, harmless);
  }

  void overrun(Array& array, long index) {
    expect_caught("the call wrote " + array.name() + "[" + std::to_string(index) + "]", [&] {
      kernel_();
      const std::vector<char> zeros(array.type().bytes);
      array.memory().write(index * std::ssize(zeros), zeros.data(), zeros.size());
    });
  }

  void change_an_input_later() {
    const ArrayList inputs =
        arrays_->where([](const Array& each) { return each.role() == Role::input; });
    if (inputs.empty()) return;
    const HostCopies before({inputs.back()});
    long calls = 0;
    expect_caught("a later call changed " + inputs.back()->name(), [&] {
      kernel_();
      const auto changed =
          static_cast<char>(~*static_cast<const char*>(before.of(*inputs.back()).data));
      if (++calls == 2) inputs.back()->memory().write(0, &changed, 1);
    });
    if (!inputs.back()->varies()) before.put_back();
  }

  void cache_the_first_outputs() {
    std::optional<HostCopies> first;
    const auto cached = [&] {
      if (first) {
        first->put_back();
      } else {
        kernel_();
        first.emplace(arrays_->checked());
      }
    };
    expect_caught("every call gave the first call's outputs", cached, 0.01);
  }

  void depend_on_old_outputs() {
    const Column* output = nullptr;
    for (const Column& column : arrays_->columns()) {
      if (column.array().role() == Role::output) output = &column;
    }
    if (output == nullptr) return;
    Array& array = output->array();
    const auto depending = [&] {
      const HostCopies before({&array});
      kernel_();
      const HostCopies after({&array});
      const Elements old_value = output->element_in(before.of(array).data, array.count - 1);
      const Elements new_value = output->element_in(after.of(array).data, array.count - 1);
      if (old_value.at(0) > new_value.at(0)) new_value.set(0, old_value.at(0));
      after.put_back();
    };
    expect_caught("the call kept the larger of the old and the new " + output->name(), depending,
                  0.01);
  }

  ArrayList drawn_floats() {
    return arrays_->where([](Array& array) {
      return array.varies() && !array.values().is_generated() && is_floating(array.type());
    });
  }

  void drop_the_signs() {
    misread(drawn_floats(), "the kernel dropped the signs of its inputs", 0.01,
            [](double value, long, long) { return std::abs(value); });
  }

  // The next coarser type than the case computes in, and its digits. A tolerance of the
  // benchmark's own may be meant to allow f16, but hardly less.
  std::pair<const char*, int> coarser_type() const {
    const auto& columns = arrays_->columns();
    const double inputs = epsilon_of(input_precision(*arrays_).value_or(Precision::f64));
    if (inputs >= epsilon_of(Precision::bf16)) return {"e4m3", 4};
    if (inputs >= epsilon_of(Precision::f16) || std::ranges::any_of(columns, has_own_tolerance)) {
      return {"bf16", 8};
    }
    const auto is_single = [](const Column& column) {
      return epsilon_of(column.type()) >= epsilon_of(Precision::f32);
    };
    if (std::ranges::any_of(columns, is_single) || rounds_operands(*arrays_)) return {"f16", 11};
    return {"f32", 24};
  }

  void round_the_inputs() {
    const auto has_floats = [](const Column& column) { return is_floating(column.type()); };
    if (std::ranges::none_of(arrays_->columns(), has_floats)) return;
    const auto [name, bits] = coarser_type();
    const ArrayList floats = arrays_->where(
        [](const Array& array) { return array.has_initial_values() && is_floating(array.type()); });
    misread(floats, std::string("the kernel rounded its inputs to ") + name,
            arrays_->perturbation(),
            [bits = bits](double value, long, long) { return rounded_to(value, bits); });
  }

  void drop_the_last_terms() {
    if (long_sums_of(*arrays_).empty()) return;
    misread(drawn_floats(), "the kernel dropped the last 0.1% of its inputs", 1e-4,
            [](double value, long left, long count) { return left > count / 1000 ? value : 0; });
  }

  Verifier* verifier_;
  Arrays* arrays_;
  std::function<void()> call_;
  FunctionRef<> kernel_;
  double largest_effect_ = 0;
  long spoilings_ = 0;
};

}  // namespace

long audit_mutations(Verifier& verifier) {
  const long checked_calls = verifier.checked_calls;
  const long spoilings = MutationAudit(verifier).run();
  verifier.checked_calls = checked_calls;
  verifier.check_call(verifier.declared(), Poison::invalid);
  return spoilings;
}

}  // namespace paceline::detail

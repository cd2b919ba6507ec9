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

namespace paceline::detail {
namespace {

double rounded_to(double value, int bits) {
  if (value == std::trunc(value)) return value;  // it may be an index
  const std::uint64_t place = std::uint64_t{1} << (std::numeric_limits<double>::digits - bits);
  return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) + place / 2) & ~(place - 1));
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
      if (is_caught() || largest_effect_ <= harmless) return;
    }
    throw std::runtime_error("audit: the check passed although " + mutation +
                             "; tighten its tolerance, or allow its inputs more values");
  }

  // Makes the right call and the mutant's from the same state, and records how far they differ.
  void call_both(FunctionRef<> mutant) {
    const HostCopies before(arrays_->checked());
    kernel_();
    const HostCopies right(arrays_->checked());
    before.put_back();
    mutant();
    for (Array* array : arrays_->checked()) {
      const Elements wanted = right.of(*array);
      const Elements got = array->downloaded();
      double difference = 0;
      double size = std::numeric_limits<double>::min();
      for (long i = 0; i < got.count; ++i) {
        if (!std::isfinite(wanted.at(i))) continue;
        difference = std::max(difference, std::abs(got.at(i) - wanted.at(i)));
        size = std::max(size, std::abs(wanted.at(i)));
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
        const Elements values = changed.of(*array);
        edit_typed(values, [&]<typename T>(T* data) {
          parallel_ranges(values.count, light_grain, [&](long begin, long end) {
            for (long i = begin; i < end; ++i) {
              data[i] = static_cast<T>(
                  change(static_cast<double>(data[i]), values.count - i, values.count));
            }
          });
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
      const std::uint64_t zero = 0;
      const std::size_t size = array.type().bytes;
      array.memory().write(index * static_cast<long>(size), &zero, size);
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
    const ArrayList outputs =
        arrays_->where([](const Array& each) { return each.role() == Role::output; });
    if (outputs.empty()) return;
    const auto depending = [&] {
      const HostCopies before(outputs);
      kernel_();
      const HostCopies after(outputs);
      const long last = outputs.back()->count - 1;
      const Elements old_values = before.of(*outputs.back());
      const Elements new_values = after.of(*outputs.back());
      if (old_values.at(last) > new_values.at(last)) new_values.set(last, old_values.at(last));
      after.put_back();
    };
    expect_caught("the call kept the larger of the old and the new " + outputs.back()->name(),
                  depending, 0.01);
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

  // A tolerance of the benchmark's own may be meant to allow f16, but hardly less.
  void round_the_inputs() {
    const auto has = [&](auto predicate) {
      return std::ranges::any_of(arrays_->checked(), predicate);
    };
    const bool is_coarse = has(std::mem_fn(&Array::has_own_tolerance));
    const bool is_single = has(
        [](const Array* array) { return is_f32(array->type()) || is_narrow_float(array->type()); });
    if (!has([](const Array* array) { return is_floating(array->type()); })) return;
    const auto finer = is_single ? std::pair("f16", 11) : std::pair("f32", 24);
    const auto [name, bits] = is_coarse ? std::pair("bf16", 8) : finer;
    const ArrayList floats = arrays_->where(
        [](const Array& array) { return array.has_initial_values() && is_floating(array.type()); });
    misread(floats, std::string("the kernel rounded its inputs to ") + name,
            arrays_->perturbation(),
            [bits = bits](double value, long, long) { return rounded_to(value, bits); });
  }

  void drop_the_last_terms() {
    if (arrays_->where(is_long_sum).empty()) return;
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

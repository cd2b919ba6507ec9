#include "check/audit.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "arrays/words.hpp"
#include "check/output_check.hpp"
#include "paceline/benchmark.hpp"

namespace paceline::detail {
namespace {

using Bytes = std::vector<char>;

class ArrayAudit {
 public:
  ArrayAudit(Verifier& verifier, Array& array)
      : verifier_(&verifier), array_(&array), right_(copy_of_device()) {}

  long run() {
    array_->restore();
    if (array_->role() == Role::output) array_->memory().fill(poison());
    const Bytes fresh = copy_of_device();
    expect_caught("nothing was written to " + array_->name());

    const long middle = array_->count / 2;
    Bytes spoiled(array_->type().bytes);
    if (is_floating(array_->type())) {
      fill_bytes(spoiled.data(), spoiled.size(), poison());
      try_element(middle, spoiled.data(), "was NaN");
    }

    // A first attempt that passes has measured how far the tolerance widens.
    const auto spoil = [&] {
      std::memcpy(spoiled.data(), &right_[offset_of(middle)], spoiled.size());
      return shift({array_->type(), spoiled.data(), 1}, error_at(middle));
    };
    spoil();
    put_element(middle, spoiled.data());
    if (is_caught()) {
      ++spoilings_;
    } else {
      const double distance = spoil();
      try_element(middle, spoiled.data(), "was off by " + Value::shortest_text(distance));
    }

    const long last = last_changed(fresh);
    try_element(last, &fresh[offset_of(last)], "was stale");

    array_->write(right_.data());
    return spoilings_;
  }

 private:
  std::size_t offset_of(long index) const { return index * array_->type().bytes; }
  std::uint64_t poison() const { return poison_word(Poison::invalid, array_->type()); }

  Bytes copy_of_device() const {
    const auto* first = static_cast<const char*>(array_->downloaded().data);
    return {first, first + array_->bytes()};
  }

  // The error to inject: ten times the tolerance, but at most half of the largest result, so that a
  // tolerance as large as the results fails the audit.
  double error_at(long index) const {
    const Elements expected = verifier_->declared().expected_of(*array_);
    const double error =
        10 * largest_allowed_error(verifier_->arrays(), *verifier_->reference(), *array_, index);
    double largest = verifier_->declared().magnitudes[array_->index()].largest;
    for (long i = 0; i < expected.count && !is_floating(array_->type()); ++i) {
      largest = std::max(largest, std::abs(expected.at(i)));
    }
    return largest > 0 ? std::min(error, largest / 2) : error;
  }

  // Raises a value by `distance`, and at least to the next one of its type. Returns the change.
  static double shift(const Elements& one, double distance) {
    const double before = one.at(0);
    if (!is_floating(one.type)) {
      edit_typed(one,
                 [&]<typename T>(T* value) { *value += static_cast<T>(std::max(distance, 1.0)); });
    } else if (std::isinf(before)) {
      one.set(0, 0);
    } else {
      one.set(0, std::max(before + distance, value_above(one.type, before)));
    }
    return one.at(0) - before;
  }

  // An element that the call rightly leaves alone, as on a stencil's border, cannot be stale.
  long last_changed(const Bytes& fresh) const {
    const auto differing = std::mismatch(fresh.rbegin(), fresh.rend(), right_.rbegin()).first;
    return (fresh.rend() - differing - 1) / static_cast<long>(array_->type().bytes);
  }

  void put_element(long index, const char* value) {
    char* place = &right_[offset_of(index)];
    const Bytes before(place, place + array_->type().bytes);
    std::memcpy(place, value, before.size());
    array_->write(right_.data());
    std::ranges::copy(before, place);
  }

  void try_element(long index, const char* value, const std::string& how) {
    put_element(index, value);
    expect_caught(array_->name() + "[" + std::to_string(index) + "] " + how);
  }

  bool is_caught() const {
    return find_fault(verifier_->arrays(), *verifier_->reference(), verifier_->declared(),
                      Poison::invalid)
        .has_value();
  }

  void expect_caught(const std::string& spoiling) {
    ++spoilings_;
    if (is_caught()) return;
    throw std::runtime_error("audit: the check passed although " + spoiling +
                             "; tighten its tolerance, or give it values that the call changes");
  }

  Verifier* verifier_;
  Array* array_;
  Bytes right_;
  long spoilings_ = 0;
};

}  // namespace

long audit_outputs(Verifier& verifier) {
  long spoilings = 0;
  for (Array* array : verifier.arrays().checked()) spoilings += ArrayAudit(verifier, *array).run();
  return spoilings;
}

}  // namespace paceline::detail

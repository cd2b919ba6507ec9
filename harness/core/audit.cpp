#include "core/audit.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace paceline::detail {
namespace {

using Bytes = std::vector<char>;

class ArrayAudit {
 public:
  explicit ArrayAudit(Array& array) : array_(&array), right_(copy_of_device()) {}

  long run() {
    array_->make_fresh();
    const Bytes fresh = copy_of_device();
    expect_caught("nothing was written to " + array_->name());

    const long middle = array_->count / 2;
    Bytes spoiled(array_->element().bytes);
    const Elements one{array_->element(), spoiled.data(), 1};
    if (one.element.kind == Kind::floating) {
      fill_poison(one);
      try_element(middle, spoiled.data(), "was NaN");
    }

    std::memcpy(spoiled.data(), &right_[offset_of(middle)], spoiled.size());
    const std::string distance = shift_element(one, error_beyond_tolerance(middle));
    try_element(middle, spoiled.data(), "was off by " + distance);

    const long last = last_changed(fresh);
    try_element(last, &fresh[offset_of(last)], "was stale");

    array_->write(right_.data());
    return spoilings_;
  }

 private:
  std::size_t offset_of(long index) const { return index * array_->element().bytes; }

  Bytes copy_of_device() const {
    const auto* first = static_cast<const char*>(array_->downloaded().data);
    return {first, first + array_->bytes()};
  }

  // Ten times the tolerance. A tolerance as large as the answer itself must not pass for that.
  double error_beyond_tolerance(long index) const {
    if (array_->element().kind != Kind::floating) return 0;
    const std::span expected(static_cast<const double*>(array_->expected), array_->count);
    const Tolerance tolerance = array_->tolerance();
    const double error = 10 * (tolerance.absolute + tolerance.relative * std::abs(expected[index]));
    double largest = 0;
    for (const double value : expected) largest = std::max(largest, std::abs(value));
    return largest > 0 ? std::min(error, largest / 2) : error;
  }

  // An element that the call rightly leaves alone, as on a stencil's border, cannot be stale.
  long last_changed(const Bytes& fresh) const {
    const auto differing = std::mismatch(fresh.rbegin(), fresh.rend(), right_.rbegin()).first;
    return (fresh.rend() - differing - 1) / static_cast<long>(array_->element().bytes);
  }

  void try_element(long index, const char* value, const std::string& how) {
    char* place = &right_[offset_of(index)];
    const Bytes before(place, place + array_->element().bytes);
    std::memcpy(place, value, before.size());
    array_->write(right_.data());
    std::ranges::copy(before, place);
    expect_caught(array_->name() + "[" + std::to_string(index) + "] " + how);
  }

  void expect_caught(const std::string& spoiling) {
    ++spoilings_;
    array_->download();
    if (array_->mismatch(array_->tolerance())) return;
    throw std::runtime_error("audit: the check passed although " + spoiling +
                             "; tighten its tolerance, or give it values that the call changes");
  }

  Array* array_;
  Bytes right_;
  long spoilings_ = 0;
};

}  // namespace

long audit_outputs(Arrays& arrays) {
  long spoilings = 0;
  for (Array& array : arrays) {
    if (array.is_checked()) spoilings += ArrayAudit(array).run();
  }
  return spoilings;
}

}  // namespace paceline::detail

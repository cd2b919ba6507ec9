#include "core/array.hpp"

#include <stdexcept>

#include "core/arrays.hpp"

namespace paceline::detail {
namespace {

bool on_host() {
  return device().facts().is_host;
}

}  // namespace

Array::Array(Arrays& owner, std::string name, long size, Element element, Role role, Random random)
    : owner_(&owner), name_(std::move(name)), element_(element), role_(role), random_(random) {
  if (size < 1) {
    throw std::runtime_error(name_ + " needs at least one element, not " + std::to_string(size));
  }
  count = size;
}

double Array::device_bytes_needed() const {
  const int copies = role_ == Role::in_out ? 2 : 1;
  return copies * static_cast<double>(count) * static_cast<double>(element_.bytes);
}

double Array::host_bytes_needed() const {
  std::size_t each = is_checked() ? wide_bytes(element_) : 0;
  if (!on_host()) each += element_.bytes * (role_ == Role::in_out ? 2 : 1);
  return static_cast<double>(count) * static_cast<double>(each);
}

void Array::allocate() {
  owner_->allocate();
}

void Array::allocate_now() {
  device = working_.emplace(bytes()).data();
  if (role_ == Role::in_out) pristine_.emplace(bytes());
  if (!has_initial_values()) return;

  if (on_host()) {
    initial = pristine_ ? pristine_->data() : device;
  } else {
    initial = initial_.emplace(bytes()).data();
  }
  fill_random(elements(initial), random_);
  initial_count = count;
}

void Array::check_index(long index) const {
  if (index >= 0 && index < count) return;
  throw std::runtime_error(name_ + " has " + std::to_string(count) + " elements, and no index " +
                           std::to_string(index));
}

void Array::open_initial(long index) {
  if (!has_initial_values()) {
    throw std::runtime_error(name_ + " has no initial values to read; declare it with c.in_out");
  }
  check_index(index);
  allocate();
}

void Array::open_expected(long index) {
  if (!is_checked()) {
    throw std::runtime_error(name_ + " is not checked; declare it with c.output or c.in_out");
  }
  if (!expected_) throw std::runtime_error(name_ + ".expected belongs inside c.reference");
  check_index(index);
  __atomic_store_n(&expected_count, count, __ATOMIC_RELAXED);
}

void Array::read(long index, void* value) {
  check_index(index);
  if (!is_allocated()) allocate();
  detail::device().download(value, device, index * element_.bytes, element_.bytes);
}

void Array::write(const void* values) {
  if (!is_allocated()) allocate();
  detail::device().upload(device, values, bytes());
  detail::device().settle();
}

std::span<char> Array::start_expected() {
  const std::size_t size = count * wide_bytes(element_);
  expected = expected_.emplace(size).data();
  if (role_ == Role::in_out) widen(elements(initial), expected);
  return {static_cast<char*>(expected), size};
}

std::uint64_t Array::initial_checksum() {
  if (!checksum_) checksum_ = checksum(initial, bytes());
  return *checksum_;
}

void* Array::fetched() {
  if (on_host()) return device;
  if (!fetched_) fetched_.emplace(bytes());
  return fetched_->data();
}

void Array::make_fresh() {
  if (has_initial_values()) {
    if (pristine_ && !on_host()) detail::device().upload(pristine_->data(), initial, bytes());
    upload();
  } else {
    fill_poison(elements(fetched()));
    if (!on_host()) detail::device().upload(device, fetched(), bytes());
  }
}

void Array::upload() {
  if (initial != device) detail::device().upload(device, initial, bytes());
}

void Array::download() {
  if (!on_host()) detail::device().download(fetched(), device, 0, bytes());
}

Elements Array::downloaded() {
  download();
  return elements(fetched());
}

void Array::restore() {
  if (pristine_) detail::device().copy(device, pristine_->data(), bytes());
}

Tolerance Array::tolerance() const {
  if (element_.kind != Kind::floating) return {0, 0};
  const double share = relative >= 0 ? relative : default_tolerance(element_, terms);
  return {share, absolute + share * magnitude};
}

std::optional<Mismatch> Array::mismatch(Tolerance tolerance) {
  return find_mismatch(name_, elements(fetched()), expected, tolerance);
}

bool Array::was_changed() {
  const std::uint64_t before = initial_checksum();
  // The host's copy serves as the landing place: if nothing changed, it stays as it is.
  if (!on_host()) detail::device().download(initial, device, 0, bytes());
  return checksum(initial, bytes()) != before;
}

long Array::abnormal_values() {
  if (element_.kind != Kind::floating) return 0;
  return count_abnormal(downloaded());
}

}  // namespace paceline::detail

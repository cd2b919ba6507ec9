#include "arrays/array.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "arrays/arrays.hpp"
#include "core/clock.hpp"

namespace paceline::detail {
namespace {

bool on_host() {
  return device().facts().is_host;
}

bool holds_range(const ElementType& type, const Range& range) {
  const auto bits = static_cast<int>(8 * type.bytes);
  if (is_floating(type)) {
    // The range's width must be finite too.
    const double largest = std::min(type.format.largest, 1e307);
    if (range.low < -largest || range.high > largest) return false;
    return round_up(type, range.low) < range.high;
  }
  const bool is_signed = type.is_signed;
  const double end = std::ldexp(1, std::min(is_signed ? bits - 1 : bits, 62));
  const bool is_whole = range.low == std::trunc(range.low) && range.high == std::trunc(range.high);
  return is_whole && (is_signed ? -end : 0) <= range.low && range.low <= range.high &&
         range.high < end;
}

}  // namespace

Array::Array(Arrays& owner, std::size_t index, std::string name, long size, const ElementType& type,
             Role role, Random random)
    : owner_(&owner),
      index_(index),
      name_(std::move(name)),
      past_end_text_("the call went past the end of " + name_),
      before_start_text_("the call went before the start of " + name_),
      type_(type),
      role_(role),
      values_(random) {
  if (size < 1) {
    throw std::runtime_error(name_ + " needs at least one element, not " + std::to_string(size));
  }
  count = size;
}

double Array::device_bytes_needed() const {
  const int copies = role_ == Role::in_out ? 2 : 1;
  return copies * static_cast<double>(count) * static_cast<double>(type_.bytes);
}

double Array::host_bytes_needed() const {
  std::size_t each = is_checked() ? wide_of(type_).bytes : 0;
  for (const Field& field :
       is_checked() && type_.record ? fields_of(type_) : std::vector<Field>()) {
    each += wide_of(*field.type).bytes + field.type->bytes;
  }
  if (is_narrow_float(type_)) each += sizeof(float);  // the copy that it is drawn and compared in
  if (!on_host()) each += type_.bytes * (role_ == Role::in_out ? 2 : 1);
  return static_cast<double>(count) * static_cast<double>(each);
}

void Array::allocate(bool has_bands) {
  working_.emplace(bytes(), has_bands);
  if (role_ == Role::in_out) initial_on_device_.emplace(bytes());
  if (!has_initial_values()) return;

  if (on_host()) {
    initial = initial_on_device_ ? initial_on_device_->data() : working_->data();
  } else {
    initial_ = HostMemory(bytes());
    initial = initial_.data();
  }
  if (is_generated_) return;
  if (std::ranges::count(fields_of(type_), FieldKind::enumeration, &Field::kind) > 0) {
    throw std::runtime_error(name_ + " needs a generator, since " + type_.name +
                             " has an enum, whose values paceline cannot know");
  }
  values_.write(elements(initial), {});
}

void Array::generate(FunctionRef<void*, Random> fill, bool may_vary, bool is_random) {
  is_generated_ = is_fixed_ = true;
  owner_->allocate();
  const auto draw_again = [&](SharedBuffer& shared) {
    const auto number = shared.take<long>();
    owner_->rebuild_after_fork(owner_->declared_set(), shared);
    fill(initial, random_for(values_.random(), number));
    shared.clear();
    shared.write(initial, bytes());
  };
  auto snapshot = may_vary && is_random ? owner_->snapshot(draw_again) : nullptr;
  const double seconds = host_seconds([&] { fill(initial, values_.random()); });
  if (!may_vary) return;
  values_.use_generator(std::move(snapshot), elements(initial), seconds + owner_->bytes() / 1e9);
  is_fixed_ = false;
}

void Array::check_index(long index) const {
  if (index >= 0 && index < count) return;
  throw std::runtime_error(name_ + " has " + std::to_string(count) + " elements, and no index " +
                           std::to_string(index));
}

void Array::open_device() {
  owner_->allocate();
  if (owner_->is_setting_up()) expose();
  device = working_->data();
}

// Only host code that has the pointer is watched. A launch in the set-up leaves its results in
// arrays, which are poisoned before the first call.
void Array::open_data() {
  if (device == nullptr) open_device();
  if (owner_->is_setting_up()) owner_->fix_accessed_arrays();
  data = device;
  if (owner_->is_setting_up()) owner_->watch_exposed_arrays();
}

void Array::expose() {
  if (is_exposed_ || !has_initial_values()) return;
  is_exposed_ = true;
  upload();
  if (on_host()) note_unchanged();
}

void Array::start_watching() {
  is_watched_ = data != nullptr && varies() && on_host() && !was_accessed(working_->data());
}

void Array::fix_if_accessed() {
  if (!is_exposed_ || !varies() || !on_host()) return;
  if (is_watched_ ? was_accessed(working_->data()) : was_changed()) fix();
}

void Array::open_initial(long index) {
  if (!has_initial_values()) {
    throw std::runtime_error(name_ + " has no initial values to read; declare it with c.in_out");
  }
  check_index(index);
  owner_->allocate();
  is_read_ = is_fixed_ = true;
  initial_count = count;
}

void Array::open_expected(long index) {
  if (!is_checked()) {
    throw std::runtime_error(name_ + " is not checked; declare it with c.output or c.in_out");
  }
  if (has_own_test_) throw std::runtime_error(name_ + " has no expected values: c.check judges it");
  if (!expected) throw std::runtime_error(name_ + ".expected belongs inside c.reference");
  check_index(index);
  __atomic_store_n(&expected_count, count, __ATOMIC_RELAXED);
}

void Array::read(long index, void* value) {
  check_index(index);
  if (device == nullptr) open_device();
  if (owner_->is_setting_up()) {  // it may be the result of a launch on any of them
    for (Array* array : owner_->where(&Array::is_exposed)) array->fix();
  }
  detail::device().download(value, device, index * type_.bytes, type_.bytes);
}

void Array::write(const void* values) {
  if (device == nullptr) open_device();
  if (owner_->is_setting_up() && has_initial_values()) {
    fix();
    std::memmove(initial, values, bytes());
  }
  if (values != device) detail::device().upload(device, 0, values, bytes());
  detail::device().settle();
}

void Array::set_range(double low, double high) {
  const std::string call = name_ + ".range";
  if (!has_initial_values() || is_generated_) {
    throw std::runtime_error(call + " is for an input or in_out array without a generator");
  }
  if (!(low <= high)) throw std::runtime_error(call + " needs the low value first");
  if (!holds_range(scalar_of(type_), {low, high})) {
    throw std::runtime_error(call + (is_floating(type_)
                                         ? " needs finite bounds with a value of its type between"
                                         : " needs whole numbers of its type, within ±2^62"));
  }
  if (owner_->has_reference() || !owner_->is_setting_up() || is_read_ || is_exposed_) {
    throw std::runtime_error("call " + call + " before c.reference, and before any use of " +
                             name_);
  }
  values_.range = {low, high};
  if (is_allocated()) values_.write(elements(initial), {});
}

void Array::set_tolerance(double relative, double absolute) {
  if (std::isnan(relative + absolute) || relative < 0 || absolute < 0) {
    throw std::runtime_error(name_ + ".tolerance needs numbers that are zero or more");
  }
  if (!is_checked() && !is_floating(type_)) {
    throw std::runtime_error(name_ + " is not checked, so it has no tolerance");
  }
  own_tolerance_ = {relative, absolute};
}

void Array::open_to_reference() {
  if (has_initial_values()) initial_count = count;
}

void Array::close_after_reference() {
  if (!is_read_) initial_count = 0;
  if (!is_exposed_) device = data = nullptr;
}

void Array::open_to_run() {
  open_to_reference();
  device = data = working_->data();
  if (!has_initial_values()) return;
  upload();
  if (initial_on_device_ && !on_host())
    detail::device().upload(initial_on_device_->data(), 0, initial, bytes());
  note_unchanged();
}

void Array::load(const Draw& draw) {
  if (!varies()) return;
  loaded_ = draw;
  values_.write(elements(initial), draw);
  if (!on_host()) {
    detail::device().upload(initial_on_device_ ? initial_on_device_->data() : device, 0, initial,
                            bytes());
  }
  note_unchanged();
}

void Array::wipe_in_forks(bool wiped) {
  if (!is_allocated()) return;
  if (varies()) set_wiped_on_fork(initial, wiped);
  if (on_host() && working_->data() != initial) set_wiped_on_fork(working_->data(), wiped);
}

// Where nothing points to the values, they move to the start of a mapping: a negative index crashes
// there, and so shows that the reference does not accept it.
void Array::rebuild_after_fork(const Draw& draw, SharedBuffer& shared, double perturbation) {
  if (!is_allocated() || !has_initial_values()) return;
  void* const before = initial;
  if (!is_read_ && !is_exposed_) initial = allocate_pages(bytes());
  if (varies()) {
    values_.receive(elements(initial), draw, shared);
  } else if (initial != before) {
    std::memcpy(initial, before, bytes());
  }
  if (draw.perturbation != 0) perturb(elements(initial), draw.perturbation, perturbation);
  if (!on_host()) return;
  if (is_exposed_ && initial_on_device_) std::memcpy(working_->data(), initial, bytes());
  if (!is_exposed_) device = data = initial;
}

void Array::poison_bands(Poison poison) {
  working_->fill_bands(poison_word(poison, type_, static_cast<std::uint8_t>(1 + index_ % 63)));
}

// Scratch is poisoned only once, since a kernel may keep a table there. So its elements take the
// kinds of poison in turn.
void Array::poison_scratch() {
  char* values = static_cast<char*>(fetched());
  const auto size = static_cast<long>(scalar_of(type_).bytes);
  const long places = static_cast<long>(bytes()) / size;
  for (long i = 0; i < std::min(places, 3L); ++i) {
    const std::uint64_t word = poison_word(poisons.at(i), type_);
    std::memcpy(values + i * size, &word, size);
  }
  for (long done = 3; done < places; done *= 2) {
    std::memcpy(values + done * size, values, std::min(done, places - done) * size);
  }
  if (!on_host()) detail::device().upload(device, 0, values, bytes());
  fetched_ = {};
}

void* Array::fetched() {
  if (on_host()) return device;
  if (fetched_.data() == nullptr) fetched_ = HostMemory(bytes());
  return fetched_.data();
}

void Array::upload() {
  if (initial != working_->data()) detail::device().upload(working_->data(), 0, initial, bytes());
}

void Array::download() {
  if (!on_host()) detail::device().download(fetched(), device, 0, bytes());
}

Elements Array::downloaded() {
  download();
  return elements(fetched());
}

void Array::restore() {
  if (initial_on_device_) detail::device().copy(device, initial_on_device_->data(), bytes());
}

std::optional<std::string> Array::overrun() const {
  const std::optional<long> offset = working_->find_damage();
  if (!offset) return std::nullopt;
  const auto size = static_cast<long>(type_.bytes);
  const long index = *offset < 0 ? (*offset + 1) / size - 1 : *offset / size;
  return "the call wrote " + name_ + "[" + std::to_string(index) + "], " +
         (index < 0 ? "before the start" : "past the end") + " of its " + std::to_string(count) +
         " elements";
}

bool Array::was_changed() const {
  return role_ == Role::input && working_->digest() != input_digest_;
}

void Array::note_unchanged() {
  if (role_ == Role::input) input_digest_ = working_->digest();
}

const char* Array::describe_fault(const void* address) const {
  if (!is_allocated()) return nullptr;
  const auto offset = static_cast<long>(reinterpret_cast<std::uintptr_t>(address) -
                                        reinterpret_cast<std::uintptr_t>(working_->data()));
  const auto reach = static_cast<long>(guard_band_bytes + guard_page_bytes);
  if (offset < -reach || offset >= static_cast<long>(bytes()) + reach) return nullptr;
  return (offset < 0 ? before_start_text_ : past_end_text_).c_str();
}

}  // namespace paceline::detail

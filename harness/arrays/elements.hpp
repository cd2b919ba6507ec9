// Arrays whose element type is known only at run time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "paceline/element.hpp"

namespace paceline::detail {

// A view, like std::span.
struct Elements {
  const ElementType& type;
  void* data;
  long count;

  std::size_t bytes() const { return count * type.bytes; }
  void* place(long index) const { return static_cast<char*>(data) + index * type.bytes; }

  // For any scalar type, one at a time: too slow for a loop that every case runs.
  double at(long index) const { return type.load(place(index)); }
  void set(long index, double value) const { type.store(place(index), value); }
  std::string text_at(long index) const;
};

inline bool is_floating(const ElementType& type) {
  return type.format.digits > 0;
}

inline bool is_f32(const ElementType& type) {
  return type.format.digits == ElementTraits<float>::format.digits;
}

inline bool is_narrow_float(const ElementType& type) {
  return is_floating(type) && type.format.digits < ElementTraits<float>::format.digits;
}

// The type of the expected values.
const ElementType& wide_of(const ElementType& type);

// The distance from 1 to the next value; 0 for integers.
double epsilon_of(const FloatFormat& format);
inline double epsilon_of(const ElementType& type) {
  return epsilon_of(type.format);
}

// The least value of a floating-point type that is `bound` or more. `bound` is in the type's range.
double round_up(const ElementType& type, double bound);

// The greatest one that is less than `bound`.
double value_below(const ElementType& type, double bound);

// The least one that is more than `bound`.
inline double value_above(const ElementType& type, double bound) {
  return -value_below(type, -bound);
}

void copy_to_floats(const Elements& values, float* floats);
void set_from_floats(const Elements& values, const float* floats);

// Not for records. Calls `visit` with the data as floats, doubles, or unsigned integers of the
// right width. So that loops are compiled for these types only, a narrower float is seen through a
// copy in floats.
template <typename Visit>
auto read_typed(const Elements& values, Visit visit) {
  if (is_f32(values.type) || is_narrow_float(values.type)) {
    // Not zeroed, so that all cores share the page faults.
    const long copied = is_f32(values.type) ? 0 : values.count;
    const auto copy = std::make_unique_for_overwrite<float[]>(copied);  // NOLINT(*-c-arrays)
    if (copied > 0) copy_to_floats(values, copy.get());
    return visit(copied > 0 ? copy.get() : static_cast<float*>(values.data));
  }
  if (is_floating(values.type)) return visit(static_cast<double*>(values.data));
  switch (values.type.bytes) {
    case 1:
      return visit(static_cast<std::uint8_t*>(values.data));
    case 2:
      return visit(static_cast<std::uint16_t*>(values.data));
    case 4:
      return visit(static_cast<std::uint32_t*>(values.data));
    default:
      return visit(static_cast<std::uint64_t*>(values.data));
  }
}

// The same, for a `visit` that changes the values. Those of a copy are rounded to the array's type.
template <typename Visit>
void edit_typed(const Elements& values, Visit visit) {
  read_typed(values, [&]<typename T>(T* data) {
    visit(data);
    if constexpr (std::is_same_v<T, float>) {
      if (data != values.data) set_from_floats(values, data);
    }
  });
}

// Copies the values to an array of `wide_of` their type.
void widen(const Elements& values, void* wide);

// Floating-point values that are zero, denormal, infinite or NaN.
long count_abnormal(const Elements& values);

}  // namespace paceline::detail

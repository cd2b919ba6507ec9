// Arrays whose element type is known only at run time.
#pragma once

#include <cstdint>
#include <string>

#include "paceline/element.hpp"

namespace paceline::detail {

struct Elements {
  Element element;
  void* data;
  long count;

  std::size_t bytes() const { return count * element.bytes; }

  // For any type, one at a time: too slow for a loop that every case runs.
  double at(long index) const;
  void set(long index, double value) const;
  std::string text_at(long index) const;
};

inline bool is_floating(Element element) {
  return element.kind == Kind::floating;
}

inline bool is_f32(Element element) {
  return is_floating(element) && element.bytes == sizeof(float);
}

// The type of the expected values.
inline Element wide_of(Element element) {
  return is_floating(element) ? element_of<double>() : element;
}

// The distance from 1 to the next value; 0 for integers.
double epsilon_of(Element element);

// Calls `visit` with the data as floats, doubles, or unsigned integers of the right width.
template <typename Visit>
auto with_typed(const Elements& values, Visit visit) {
  switch (values.element.bytes) {
    case 1:
      return visit(static_cast<std::uint8_t*>(values.data));
    case 2:
      return visit(static_cast<std::uint16_t*>(values.data));
    case 4:
      if (is_floating(values.element)) return visit(static_cast<float*>(values.data));
      return visit(static_cast<std::uint32_t*>(values.data));
    default:
      if (is_floating(values.element)) return visit(static_cast<double*>(values.data));
      return visit(static_cast<std::uint64_t*>(values.data));
  }
}

void widen(const Elements& values, void* wide);

// Floating-point values that are zero, denormal, infinite or NaN.
long count_abnormal(const Elements& values);

}  // namespace paceline::detail

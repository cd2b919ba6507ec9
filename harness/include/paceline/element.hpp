// The types that arrays and kernel arguments can have, as run-time values.
#pragma once

#include <cstddef>
#include <type_traits>

namespace paceline::detail {

enum class Kind { floating, signed_integer, unsigned_integer };

struct Element {
  Kind kind;
  std::size_t bytes;
};

template <typename T>
constexpr Element element_of() {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "use float, double or an integer type");
  if constexpr (std::is_floating_point_v<T>) {
    return {Kind::floating, sizeof(T)};
  } else {
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, sizeof(T)};
  }
}

// What references and long sums compute in: double, or the integer type itself.
template <typename T>
using Wide = std::conditional_t<std::is_floating_point_v<T>, double, T>;

}  // namespace paceline::detail

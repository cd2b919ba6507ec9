// What outputs, scratch and guard bands hold before a call. One value would not do: a maximum drops
// NaN, and a product with zero drops all else.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "arrays/elements.hpp"

namespace paceline::detail {

enum class Poison {
  invalid,  // NaN, or a pattern that an integer kernel is unlikely to produce
  high,
  low,
  zero,  // none at all
};

inline constexpr std::array poisons{Poison::invalid, Poison::high, Poison::low};

// Elements of that type, side by side. With a `salt`, no two arrays have the same poison, so that
// copying one to another shows. The NaN is then a signalling one, which any arithmetic changes.
inline std::uint64_t poison_word(Poison poison, Element element, std::uint8_t salt = 0) {
  constexpr std::uint64_t each_byte = 0x0101010101010101;
  constexpr std::uint64_t each_half = 0x0000000100000001;
  if (poison == Poison::zero) return 0;
  if (!is_floating(element)) {
    const std::uint64_t high = element.kind == Kind::signed_integer ? 0x7b : 0xfb;
    const std::array<std::uint64_t, 3> bytes{0xa5, high, 0};
    return (bytes.at(static_cast<int>(poison)) ^ (salt % 64)) * each_byte;
  }
  if (poison == Poison::invalid && salt == 0) return ~std::uint64_t{0};
  if (is_f32(element)) {
    const std::array bits{0x7fa00000U, std::bit_cast<std::uint32_t>(1e30F),
                          std::bit_cast<std::uint32_t>(-1e30F)};
    return (bits.at(static_cast<int>(poison)) ^ salt) * each_half;
  }
  const std::array bits{std::uint64_t{0x7ff4} << 48, std::bit_cast<std::uint64_t>(1e300),
                        std::bit_cast<std::uint64_t>(-1e300)};
  return bits.at(static_cast<int>(poison)) ^ salt;
}

}  // namespace paceline::detail

// What outputs, scratch and guard bands hold before a call. One value would not do: a maximum drops
// NaN, and a product with zero drops all else.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "arrays/record.hpp"

namespace paceline::detail {

enum class Poison {
  invalid,  // NaN, or a pattern that an integer kernel is unlikely to produce
  high,
  low,
  zero,  // none at all
};

inline constexpr std::array poisons{Poison::invalid, Poison::high, Poison::low};

// A word of poisoned elements. With a `salt`, no two arrays have the same poison, so that copying
// one to another shows. The NaN is then a signalling one, which any arithmetic changes.
inline std::uint64_t poison_word(Poison poison, const ElementType& whole, std::uint8_t salt = 0) {
  const ElementType& type = scalar_of(whole);
  constexpr std::uint64_t each_byte = 0x0101010101010101;

  if (poison == Poison::zero) return 0;
  if (!is_floating(type)) {
    const std::uint64_t high = type.is_signed ? 0x7b : 0xfb;
    const std::array<std::uint64_t, 3> bytes{0xa5, high, 0};
    return (bytes.at(static_cast<int>(poison)) ^ (salt % 64)) * each_byte;
  }
  if (poison == Poison::invalid && salt == 0) return ~std::uint64_t{0};
  const FloatFormat& format = type.format;
  std::uint64_t bits = format.nan_poison;
  if (poison != Poison::invalid) {
    alignas(double) std::array<char, sizeof bits> value{};
    type.store(value.data(), poison == Poison::high ? format.large_poison : -format.large_poison);
    std::memcpy(&bits, value.data(), sizeof bits);
  }
  // The salt keeps off the fraction's two highest bits, which make it a NaN, and a signalling one.
  // An 8-bit type has no room for it.
  if (type.bytes > 1) bits ^= salt % (1U << std::min(format.digits - 3, 8));
  for (std::size_t filled = type.bytes; filled < sizeof bits; filled *= 2) {
    bits |= bits << (8 * filled);
  }
  return bits;
}

}  // namespace paceline::detail

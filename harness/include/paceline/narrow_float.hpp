// Floating-point types of 16 and 8 bits, for storage. Code converts them to float to compute.
#pragma once

#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define PACELINE_ANY_CODE __host__ __device__ __forceinline__
#else
#define PACELINE_ANY_CODE [[gnu::always_inline]] inline
#endif

namespace paceline {
namespace detail {

template <typename To, typename From>
PACELINE_ANY_CODE To same_bits(From from) {
#ifdef __CUDA_ARCH__
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
#else
  return __builtin_bit_cast(To, from);
#endif
}

// The float next to `value` whose last bit is set if anything was lost. Rounding that again gives
// what rounding `value` would.
PACELINE_ANY_CODE float rounded_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  // Sizes are compared as bits, which needs no branch.
  const std::uint64_t exact = same_bits<std::uint64_t>(value) << 1;
  const std::uint64_t back = same_bits<std::uint64_t>(static_cast<double>(nearest)) << 1;
  const std::uint32_t toward_zero = same_bits<std::uint32_t>(nearest) - (back > exact ? 1 : 0);
  return same_bits<float>(toward_zero | (back != exact ? 1 : 0));
}

// The conversions have no branches, so that loops over them are vectorised.
template <int ExponentBits, int FractionBits>
struct NarrowEncoding {
  static constexpr int width = 1 + ExponentBits + FractionBits;
  static constexpr int shift = 23 - FractionBits;
  static constexpr std::uint32_t sign = 1U << (width - 1);
  static constexpr std::uint32_t nan = sign - 1;
  // e4m3 has no infinity, and spends its highest exponent on numbers.
  static constexpr std::uint32_t not_finite =
      ExponentBits == 4 ? nan : nan >> FractionBits << FractionBits;
  static constexpr std::uint32_t overflow = width == 8 ? not_finite - 1 : not_finite;
  static constexpr std::uint32_t infinity = ExponentBits == 4 ? overflow : not_finite;

  // As the bits of floats.
  static constexpr std::uint32_t float_infinity = 0x7f800000;
  static constexpr std::uint32_t rebias = (128U - (1U << (ExponentBits - 1))) << 23;
  static constexpr std::uint32_t least_normal = rebias + (1U << 23);
  // A float whose last place is that of the denormals.
  static constexpr std::uint32_t denormal_base = least_normal + (std::uint32_t{shift} << 23);

  PACELINE_ANY_CODE static std::uint32_t encode(float value) {
    const auto bits = same_bits<std::uint32_t>(value);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    if constexpr (width == 16) {
      std::uint16_t half = 0;
      if constexpr (ExponentBits == 5) asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
      if constexpr (ExponentBits == 8) asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half) : "f"(value));
      return half;
    }
#endif
    const std::uint32_t size = bits & 0x7fffffff;
    std::uint32_t code = (size - rebias + (1U << (shift - 1)) - 1 + (size >> shift & 1)) >> shift;
    if constexpr (ExponentBits < 8) {
      const float sum = same_bits<float>(size) + same_bits<float>(denormal_base);
      code = pick(size < least_normal, same_bits<std::uint32_t>(sum) - denormal_base, code);
      code = pick(code < overflow, code, overflow);
      code = pick(size == float_infinity, infinity, code);
    }
    return pick(size > float_infinity, nan, code) | (bits >> (32 - width) & sign);
  }

  PACELINE_ANY_CODE static float decode(std::uint32_t code) {
    if constexpr (ExponentBits == 8) {
      return same_bits<float>(code << shift);
    } else {
#ifdef __CUDA_ARCH__
      if constexpr (width == 16) {
        float value = 0;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(static_cast<std::uint16_t>(code)));
        return value;
      }
#endif
      const std::uint32_t size = code & nan;
      const float denormal =
          same_bits<float>(denormal_base + size) - same_bits<float>(denormal_base);
      const std::uint32_t normal =
          ((size << shift) + rebias) | pick(size >= not_finite, float_infinity, 0);
      const bool is_denormal = size < (1U << FractionBits);
      return same_bits<float>(pick(is_denormal, same_bits<std::uint32_t>(denormal), normal) |
                              (code & sign) << (32 - width));
    }
  }

  // With `?:` in place of this, g++ makes branches.
  PACELINE_ANY_CODE static std::uint32_t pick(bool is_first, std::uint32_t first,
                                              std::uint32_t second) {
    const std::uint32_t mask = 0U - static_cast<std::uint32_t>(is_first);
    return (mask & first) | (~mask & second);
  }
};

}  // namespace detail

// Conversions round to the nearest value, and ties to the even one. Too large a value gives
// infinity in the 16-bit types, and the largest finite value in the 8-bit ones, as on NVIDIA's
// GPUs.
template <int ExponentBits, int FractionBits>
struct NarrowFloat {
  using Encoding = detail::NarrowEncoding<ExponentBits, FractionBits>;
  using Bits = std::conditional_t<Encoding::width == 8, std::uint8_t, std::uint16_t>;

  NarrowFloat() = default;
  PACELINE_ANY_CODE explicit NarrowFloat(float value)
      : bits(static_cast<Bits>(Encoding::encode(value))) {}
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  PACELINE_ANY_CODE explicit NarrowFloat(Number value)
      : NarrowFloat(detail::rounded_to_odd(static_cast<double>(value))) {}

  PACELINE_ANY_CODE explicit operator float() const { return Encoding::decode(bits); }
  PACELINE_ANY_CODE explicit operator double() const { return Encoding::decode(bits); }

  Bits bits;
};

// NOLINTBEGIN(readability-identifier-naming): the names that they have everywhere
using f16 = NarrowFloat<5, 10>;
using bf16 = NarrowFloat<8, 7>;
using e4m3 = NarrowFloat<4, 3>;
using e5m2 = NarrowFloat<5, 2>;
// NOLINTEND(readability-identifier-naming)

// The conversions as functions, which portable kernels can call on every back end.
template <int ExponentBits, int FractionBits>
PACELINE_ANY_CODE float to_float(NarrowFloat<ExponentBits, FractionBits> value) {
  return static_cast<float>(value);
}
PACELINE_ANY_CODE f16 to_f16(float value) {
  return f16(value);
}
PACELINE_ANY_CODE bf16 to_bf16(float value) {
  return bf16(value);
}
PACELINE_ANY_CODE e4m3 to_e4m3(float value) {
  return e4m3(value);
}
PACELINE_ANY_CODE e5m2 to_e5m2(float value) {
  return e5m2(value);
}

}  // namespace paceline

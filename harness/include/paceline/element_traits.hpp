// The numbers that arrays and kernel arguments can hold. A specialisation of ElementTraits is all
// that the harness knows of one.
#pragma once

#include <cstdint>
#include <type_traits>

#include "paceline/narrow_float.hpp"

// CUDA's own types. Its headers for them are slow to compile, so only their users include those.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#ifdef __CUDACC__
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace paceline::detail {

// Of a binary floating-point type whose highest bit is the sign. All zero for an integer type.
struct FloatFormat {
  int digits = 0;  // of the significand, the implicit one included
  double largest = 0;
  double smallest_normal = 0;
  double large_poison = 0;       // far above any result, but finite
  std::uint64_t nan_poison = 0;  // the bits of a NaN: a signalling one, where the type has those
};

// `Stored` has the type's bits, and converts from and to double. float must hold all the values of
// a floating-point type, unless that is double itself. Kernels compute in its `Accumulator`.
template <typename T>
struct ElementTraits {};

template <typename T>
concept Scalar = requires { typename ElementTraits<T>::Stored; };

template <>
struct ElementTraits<float> {
  using Stored = float;
  using Accumulator = float;
  static constexpr const char* name = "f32";
  static constexpr const char* opencl_name = "float";
  static constexpr FloatFormat format{24, 0x1.fffffep127, 0x1p-126, 1e30, 0x7fa00000};
};

template <>
struct ElementTraits<double> {
  using Stored = double;
  using Accumulator = double;
  static constexpr const char* name = "f64";
  static constexpr const char* opencl_name = "double";
  static constexpr FloatFormat format{53, 0x1.fffffffffffffp1023, 0x1p-1022, 1e300,
                                      0x7ff4000000000000};
};

template <>
struct ElementTraits<f16> {
  using Stored = f16;
  using Accumulator = float;
  static constexpr const char* name = "f16";
  static constexpr const char* opencl_name = name;
  static constexpr FloatFormat format{11, 65504, 0x1p-14, 60000, 0x7d00};
};

template <>
struct ElementTraits<bf16> {
  using Stored = bf16;
  using Accumulator = float;
  static constexpr const char* name = "bf16";
  static constexpr const char* opencl_name = name;
  static constexpr FloatFormat format{8, 0x1.fep127, 0x1p-126, 1e30, 0x7fa0};
};

template <>
struct ElementTraits<e4m3> {
  using Stored = e4m3;
  using Accumulator = float;
  static constexpr const char* name = "e4m3";
  static constexpr const char* opencl_name = name;
  static constexpr FloatFormat format{4, 448, 0x1p-6, 448, 0x7f};
};

template <>
struct ElementTraits<e5m2> {
  using Stored = e5m2;
  using Accumulator = float;
  static constexpr const char* name = "e5m2";
  static constexpr const char* opencl_name = name;
  static constexpr FloatFormat format{3, 57344, 0x1p-14, 57344, 0x7d};
};

#ifdef __CUDACC__
template <>
struct ElementTraits<__half> : ElementTraits<f16> {};
template <>
struct ElementTraits<__nv_bfloat16> : ElementTraits<bf16> {};
template <>
struct ElementTraits<__nv_fp8_e4m3> : ElementTraits<e4m3> {};
template <>
struct ElementTraits<__nv_fp8_e5m2> : ElementTraits<e5m2> {};
#endif

// Of the names for 1, 2, 4 and 8 bytes.
template <typename T>
constexpr const char* name_by_size(const char* one, const char* two, const char* four,
                                   const char* eight) {
  if (sizeof(T) <= 2) return sizeof(T) == 1 ? one : two;
  return sizeof(T) == 4 ? four : eight;
}

template <typename T>
  requires(std::is_integral_v<T> && sizeof(T) <= 8)
struct ElementTraits<T> {
  // Not every byte is a valid bool, and poison is none.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  using Accumulator = T;
  static constexpr const char* name = std::is_signed_v<T>
                                          ? name_by_size<T>("i8", "i16", "i32", "i64")
                                          : name_by_size<T>("u8", "u16", "u32", "u64");
  static constexpr const char* opencl_name =
      std::is_signed_v<T> ? name_by_size<T>("char", "short", "int", "long")
                          : name_by_size<T>("uchar", "ushort", "uint", "ulong");
  static constexpr FloatFormat format{};
};

}  // namespace paceline::detail

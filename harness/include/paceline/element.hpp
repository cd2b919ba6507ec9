// The types that arrays and kernel arguments can have. A specialisation of ElementTraits is all
// that the harness knows of one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace paceline::detail {

// Of a binary floating-point type whose highest bit is the sign. All zero for an integer type.
struct FloatFormat {
  int digits = 0;  // of the significand, the implicit one included
  double largest = 0;
  double smallest_normal = 0;
  double large_poison = 0;       // far above any result, but finite
  std::uint64_t nan_poison = 0;  // the bits of a NaN: a signalling one, where the type has those
};

// A floating-point type needs conversions from and to double, and float must hold all its values
// unless it is double itself. Long sums of it are kept in its `Accumulator`.
template <typename T>
struct ElementTraits {
  static_assert(std::is_void_v<T>, "use float, double or an integer type");
};

template <>
struct ElementTraits<float> {
  using Accumulator = float;
  static constexpr const char* name = "f32";
  static constexpr const char* opencl_name = "float";
  static constexpr FloatFormat format{24, 0x1.fffffep127, 0x1p-126, 1e30, 0x7fa00000};
};

template <>
struct ElementTraits<double> {
  using Accumulator = double;
  static constexpr const char* name = "f64";
  static constexpr const char* opencl_name = "double";
  static constexpr FloatFormat format{53, 0x1.fffffffffffffp1023, 0x1p-1022, 1e300,
                                      0x7ff4000000000000};
};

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
  using Accumulator = T;
  static constexpr const char* name = std::is_signed_v<T>
                                          ? name_by_size<T>("i8", "i16", "i32", "i64")
                                          : name_by_size<T>("u8", "u16", "u32", "u64");
  static constexpr const char* opencl_name =
      std::is_signed_v<T> ? name_by_size<T>("char", "short", "int", "long")
                          : name_by_size<T>("uchar", "ushort", "uint", "ulong");
  static constexpr FloatFormat format{};
};

template <typename T>
using Accumulator = typename ElementTraits<std::remove_cv_t<T>>::Accumulator;

// What references compute in: double, or the integer type itself.
template <typename T>
using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;

// The traits as a value, for the part of the harness that is compiled once for all types.
struct ElementType {
  const char* name;
  const char* opencl_name;
  std::size_t bytes;
  bool is_signed;
  FloatFormat format;
  FloatFormat accumulator;
  double (*load)(const void* place);
  void (*store)(void* place, double value);  // it rounds as a cast does
};

template <typename T>
double load_element(const void* place) {
  // Not every byte is a valid bool, and poison is none.
  using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  return static_cast<double>(*static_cast<const Stored*>(place));
}

template <typename T>
void store_element(void* place, double value) {
  using Stored = std::conditional_t<std::is_same_v<T, bool>, unsigned char, T>;
  *static_cast<Stored*>(place) = static_cast<Stored>(value);
}

template <typename T>
const ElementType& element_type() {
  using Plain = std::remove_cv_t<T>;
  using Traits = ElementTraits<Plain>;
  static constexpr ElementType type{Traits::name,        Traits::opencl_name,
                                    sizeof(T),           !std::is_unsigned_v<T>,
                                    Traits::format,      ElementTraits<Accumulator<T>>::format,
                                    load_element<Plain>, store_element<Plain>};
  return type;
}

}  // namespace paceline::detail

// An element's type as a value, for the part of the harness that is compiled once for all types.
// An element is a number, a std::complex, or a plain struct of those.
#pragma once

#include <cstddef>
#include <typeinfo>

#include "paceline/element_traits.hpp"
#include "paceline/struct_fields.hpp"

namespace paceline {
namespace detail {

// `Wide` is what references compute in, and `Accumulator` what kernels do.
template <typename T>
struct Widened {
  using Wide = T;
  using Accumulator = T;
};

template <Scalar T>
struct Widened<T> {
  using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;
  using Accumulator = typename ElementTraits<T>::Accumulator;
};

template <template <typename> typename Number, typename Part>
  requires Complex<Number<Part>>
struct Widened<Number<Part>> {
  using Wide = Number<double>;
  using Accumulator = Number<Part>;
};

template <typename T>
using Accumulator = typename Widened<std::remove_cv_t<T>>::Accumulator;

template <typename T>
using Wide = typename Widened<std::remove_cv_t<T>>::Wide;

template <typename T>
Wide<T> to_wide(const T& value) {
  if constexpr (Scalar<T> && std::is_class_v<T>) {
    typename ElementTraits<T>::Stored stored;
    __builtin_memcpy(static_cast<void*>(&stored), &value, sizeof stored);
    return static_cast<double>(stored);
  } else {
    return static_cast<Wide<T>>(value);
  }
}

struct Record;  // the fields of a complex number or a struct

// With a `record`, the formats are those of its coarsest floating-point field, it is signed if any
// field is, and there is no `load` or `store`.
struct ElementType {
  const char* name;
  const char* opencl_name;
  std::size_t bytes;
  bool is_signed;
  FloatFormat format;
  FloatFormat accumulator;
  double (*load)(const void* place);
  void (*store)(void* place, double value);  // it rounds as a cast does
  const Record* record = nullptr;
};

const ElementType& complex_type(const ElementType& part);
const ElementType& struct_type(const std::type_info& type, std::size_t bytes,
                               void (*mark)(void* place, FieldFinder& finder));

// A field of a packed struct may lie anywhere.
template <typename Stored>
double load_element(const void* place) {
  Stored value;
  __builtin_memcpy(static_cast<void*>(&value), place, sizeof value);
  return static_cast<double>(value);
}

template <typename Stored>
void store_element(void* place, double value) {
  const auto stored = static_cast<Stored>(value);
  __builtin_memcpy(place, &stored, sizeof stored);
}

template <typename T>
const ElementType& element_type() {
  if constexpr (!std::is_same_v<T, std::remove_cv_t<T>>) {
    return element_type<std::remove_cv_t<T>>();
  } else if constexpr (Scalar<T>) {
    using Traits = ElementTraits<T>;
    using Stored = typename Traits::Stored;
    static constexpr ElementType type{
        Traits::name,           Traits::opencl_name,  sizeof(T),
        !std::is_unsigned_v<T>, Traits::format,       ElementTraits<Accumulator<T>>::format,
        load_element<Stored>,   store_element<Stored>};
    return type;
  } else if constexpr (Complex<T>) {
    return complex_type(element_type<typename T::value_type>());
  } else {
    static_assert(
        PlainStruct<T>,
        "an element is a number, a std::complex, or a struct of up to 256 of those "
        "without constructors, pointers or unions; for __half2, use twice as many __half");
    static const ElementType& type = struct_type(typeid(T), sizeof(T), mark_fields<T>);
    return type;
  }
}

}  // namespace detail

// What a kernel computes in: float for the half types, and otherwise the type itself.
using detail::Accumulator;

}  // namespace paceline

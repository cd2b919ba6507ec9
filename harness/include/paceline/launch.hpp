// Runs a kernel on this build's back end, or the variant that replaces it.
#pragma once

#include <type_traits>

#include "paceline/buffer.hpp"
#include "paceline/variant.hpp"
#include "paceline_backend.hpp"

namespace paceline {
namespace detail {

[[noreturn]] void refuse_negative_size(const char* kernel, long size);

template <typename... Types>
struct TypeList {
  static constexpr std::size_t size = sizeof...(Types);
};

template <typename Result, typename... Params>
TypeList<Params...> parameters_of(Result (*)(Params...));

template <typename Kernel>
using Parameters = decltype(parameters_of(&Kernel::body));

template <int Count, typename First, typename... Rest>
auto without_first(TypeList<First, Rest...> /*all*/) {
  if constexpr (Count == 1) {
    return TypeList<Rest...>{};
  } else {
    return without_first<Count - 1>(TypeList<Rest...>{});
  }
}

// An array of complex numbers may be taken as one of their parts, real and imaginary in turn.
template <typename Param, typename T>
Param to_parameter(const Buffer<T>& buffer) {
  if constexpr (Complex<T> && !std::is_convertible_v<T*, Param>) {
    return reinterpret_cast<typename T::value_type*>(buffer.on_device());
  } else {
    return buffer.on_device();
  }
}

template <typename Param, typename T>
Param to_parameter(const T& value) {
  static_assert(!std::is_pointer_v<Param>, "pass the buffer itself for a pointer parameter");
  return static_cast<Param>(value);
}

template <typename Kernel, typename... Params>
auto replacement() {
  using Function = void(Params...);
  static const AnyFunction found = find_replacement(Kernel::text().name, typeid(Function));
  (found ? launched_replacement : launched_portable) = true;
  return reinterpret_cast<Function*>(found);
}

template <typename Kernel, typename... Params>
bool try_replacement(Params... params) {
  const auto function = replacement<Kernel, Params...>();
  if (function) function(params...);
  return function != nullptr;
}

template <typename Kernel, int Dimensions, typename... Params>
void launch_converted(const Grid& grid, Params... params) {
  if (grid.outer <= 0 || grid.middle <= 0 || grid.inner <= 0) {
    for (const long extent : {grid.outer, grid.middle, grid.inner}) {
      if (extent < 0) refuse_negative_size(Kernel::text().name, extent);
    }
    return;
  }
  if constexpr (Dimensions == 1) {
    if (try_replacement<Kernel>(grid.inner, params...)) return;
  } else if constexpr (Dimensions == 2) {
    if (try_replacement<Kernel>(grid.middle, grid.inner, params...)) return;
  } else {
    if (try_replacement<Kernel>(grid.outer, grid.middle, grid.inner, params...)) return;
  }
  backend::launch<Kernel, Dimensions>(grid, params...);
}

template <typename Kernel, int Dimensions, typename... Params, typename... Args>
void launch_as(TypeList<Params...> /*types*/, const Grid& grid, const Args&... args) {
  launch_converted<Kernel, Dimensions>(grid, to_parameter<Params>(args)...);
}

template <typename Kernel, typename Real, typename... Params, typename... Args>
void sum_as(TypeList<Params...> /*types*/, long count, Real* result, const Args&... args) {
  if (count < 0) refuse_negative_size(Kernel::text().name, count);
  if (try_replacement<Kernel>(count, result, to_parameter<Params>(args)...)) return;
  backend::sum<Kernel>(count, result, to_parameter<Params>(args)...);
}

}  // namespace detail

// launch<Transpose<float>>({rows, columns}, ...), with up to three extents. Calls run in any order
// and at the same time; launches run one after the other.
template <typename Kernel, int Dimensions, typename... Args>
void launch(const long (&extents)[Dimensions],  // NOLINT(modernize-avoid-c-arrays): counts braces
            const Args&... args) {
  static_assert(Dimensions <= 3 && detail::Parameters<Kernel>::size == Dimensions + sizeof...(Args),
                "a kernel has an index for each extent, then a parameter for each argument");
  detail::Grid grid{1, 1, 1};
  for (const long extent : extents) grid = {grid.middle, grid.inner, extent};
  const auto types = detail::without_first<Dimensions>(detail::Parameters<Kernel>{});
  detail::launch_as<Kernel, Dimensions>(types, grid, args...);
}

// launch<Saxpy<float>>(n, a, x, y)
template <typename Kernel, typename Count, typename... Args>
  requires std::is_integral_v<Count>
void launch(Count count, const Args&... args) {
  launch<Kernel>({static_cast<long>(count)}, args...);
}

// sum<Dot<float>>(n, result, x, y) puts the sum of n terms in the first element of `result`.
template <typename Kernel, typename... Args>
void sum(long count, const Buffer<typename Kernel::Real>& result, const Args&... args) {
  const auto types = detail::without_first<1>(detail::Parameters<Kernel>{});
  detail::sum_as<Kernel>(types, count, result.on_device(), args...);
}

}  // namespace paceline

// Launches through OpenMP's `target` directives, on arrays that are already on the device.
#pragma once

#include <omp.h>

#include "paceline/backend_support.hpp"
#include "paceline/omp_atomic.hpp"

#define PACELINE_DATA_IS_OPAQUE

namespace paceline::backend {

// A kernel's arguments as a plain struct. g++ 12 crashes on a parameter pack in a target region.
template <typename... Args>
struct Packed {
  template <typename Call, typename... Taken>
  [[gnu::always_inline]] auto apply(long i, long j, long k, Taken... taken) const {
    return Call::call(i, j, k, taken...);
  }
};

template <typename First, typename... Rest>
struct Packed<First, Rest...> {
  template <typename Call, typename... Taken>
  [[gnu::always_inline]] auto apply(long i, long j, long k, Taken... taken) const {
    return rest.template apply<Call>(i, j, k, taken..., first);
  }

  First first;
  Packed<Rest...> rest;
};

inline Packed<> pack() {
  return {};
}

template <typename First, typename... Rest>
Packed<First, Rest...> pack(First first, Rest... rest) {
  return {first, pack(rest...)};
}

template <typename Kernel, int Dimensions>
struct KernelCall {
  template <typename... Args>
  [[gnu::always_inline]] static void call(long i, long j, long k, Args... args) {
    detail::call_at<Kernel, Dimensions>(i, j, k, args...);
  }
};

template <typename Kernel>
struct TermCall {
  template <typename... Args>
  [[gnu::always_inline]] static auto call(long /*i*/, long /*j*/, long k, Args... args) {
    return Kernel::body(k, args...);
  }
};

// One flat loop: under `collapse`, g++ gives work to only one lane of each warp.
template <typename Call, int Dimensions, typename Arguments>
void offload(long outer, long middle, long inner, Arguments arguments) {
  const long count = outer * middle * inner;
#pragma omp target teams distribute parallel for simd firstprivate(arguments)
  for (long at = 0; at < count; ++at) {
    const long row = Dimensions > 1 ? at / inner : 0;
    const long plane = Dimensions > 2 ? row / middle : 0;
    arguments.template apply<Call>(plane, row - plane * middle, at - row * inner);
  }
}

// Floats are summed in double, since the runtime decides how many terms one thread adds.
template <typename Call, typename Real, typename Arguments>
void offload_sum(long count, Real* result, Arguments arguments) {
  detail::Wide<Real> total = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : total) map(tofrom : total) \
    firstprivate(arguments)
  for (long k = 0; k < count; ++k) total += arguments.template apply<Call>(0, 0, k);
  auto narrowed = static_cast<Real>(total);
  omp_target_memcpy(result, &narrowed, sizeof narrowed, 0, 0, omp_get_default_device(),
                    omp_get_initial_device());
}

template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  offload<KernelCall<Kernel, Dimensions>, Dimensions>(grid.outer, grid.middle, grid.inner,
                                                      pack(args...));
}

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  offload_sum<TermCall<Kernel>>(count, result, pack(args...));
}

}  // namespace paceline::backend

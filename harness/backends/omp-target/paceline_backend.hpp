// Launches through OpenMP's `target` directives, on arrays that are already on the device.
#pragma once

#include <omp.h>

#include "kernel_call.hpp"
#include "paceline/omp_atomic.hpp"

#if defined(__GNUC__) && !defined(__clang__) && !defined(__NVCOMPILER)
#define PACELINE_USES_LIBGOMP
#include "libgomp_regions.hpp"
#else
#include "plain_regions.hpp"
#endif

#define PACELINE_DATA_IS_OPAQUE

namespace paceline::backend {

template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  offload(grid.outer * grid.middle * grid.inner,
          GridPoints<Kernel, Dimensions, Packed<Args...>>{grid.middle, grid.inner, pack(args...)});
}

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  offload_sum(count, SumTerms<Kernel, Real, Packed<Args...>>{pack(args...)}, result);
}

}  // namespace paceline::backend

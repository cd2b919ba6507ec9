// The theoretical limits of this build's device: bandwidth_limit, arithmetic_limit and link_limit.
#pragma once

#include "limit.hpp"

#ifdef __CUDACC__
#include "nvidia.cuh"
#else
#ifdef __x86_64__
#include "x86.hpp"
#endif

namespace paceline::suites {

// Only the firmware knows a CPU's memory channels, and no API but CUDA tells a GPU's.
inline Limit bandwidth_limit(int /*level*/) {
  return {};
}

inline Limit link_limit() {
  return {};
}

inline Limit arithmetic_limit([[maybe_unused]] int bytes) {
#ifdef __x86_64__
  if (cache_bytes_at(1) > 0) return x86_arithmetic_limit(bytes);
#endif
  return {};
}

}  // namespace paceline::suites
#endif

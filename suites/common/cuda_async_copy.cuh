// Copies from device memory to shared memory that pass through no register, and are awaited later.
#pragma once

#include "cuda_device.cuh"

namespace paceline::suites {

// Starts to copy one value, or to write zeros without reading. Before sm_80 it finishes at once.
template <typename Value>
__device__ void start_copy(Value* shared, const Value* global, bool is_inside) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  const unsigned bytes = is_inside ? sizeof(Value) : 0;
  if constexpr (sizeof(Value) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global),
                 "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global),
                 "n"(sizeof(Value)), "r"(bytes));
  }
#else
  *shared = is_inside ? *global : Value{};
#endif
}

__device__ inline void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

// Returns when the whole block has finished all but the newest `Pending` groups.
template <int Pending>
__device__ void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
  __syncthreads();
}

}  // namespace paceline::suites

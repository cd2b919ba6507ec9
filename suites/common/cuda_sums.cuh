// Sums over the threads of a warp and of a block.
#pragma once

#include "cuda_device.cuh"

namespace paceline::suites {

// Every thread gets the result.
template <typename Number>
__device__ Number warp_total(Number part) {
#pragma unroll
  for (int step = 16; step > 0; step /= 2) part += __shfl_xor_sync(~0U, part, step);
  return part;
}

// The result is in the first thread.
template <int Threads, typename Number>
__device__ Number block_total(Number part) {
  __shared__ Number warps[Threads / 32];
  part = warp_total(part);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = part;
  __syncthreads();
  return warp_total(threadIdx.x < Threads / 32 ? warps[threadIdx.x] : Number{});
}

}  // namespace paceline::suites

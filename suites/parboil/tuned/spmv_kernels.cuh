// The kernels of spmv in CUDA C++, for the layout of balanced_slices.hpp.
#pragma once

#include "../../common/cuda_sums.cuh"

namespace paceline::suites {

inline constexpr int window_threads = 1024;

struct SliceTables {
  const int* window_starts;
  const int* slice_starts;
  const int* targets;
  int rows;
};

// x, followed by a copy of its most used elements. Scattered in x, each would take a whole line of
// the first-level cache, so a block keeps them side by side in shared memory.
template <typename Real>
struct ExtendedVector {
  const Real* x;
  const Real* popular;
  int size;
  int popular_count;
};

template <typename Real>
__global__ void gather_popular(int count, const int* columns, const Real* x, Real* popular) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  if (own < count) popular[own] = x[columns[own]];
}

// `Depth` entries of each lane are on their way at once.
template <int Depth, typename Real>
__device__ Real lane_sum(const int* columns, const Real* values, int steps,
                         const ExtendedVector<Real>& from, const Real* kept) {
  Real sum = 0;
#pragma unroll 1
  for (; steps > 0; steps -= Depth, columns += Depth * 32, values += Depth * 32) {
    int places[Depth];
    Real factors[Depth];
#pragma unroll
    for (int d = 0; d < Depth; ++d) {
      places[d] = d < steps ? __ldcs(columns + d * 32) : 0;
      factors[d] = d < steps ? __ldcs(values + d * 32) : 0;
    }
    Real operands[Depth];
#pragma unroll
    for (int d = 0; d < Depth; ++d)
      operands[d] = places[d] < from.size ? __ldg(from.x + places[d]) : kept[places[d] - from.size];
#pragma unroll
    for (int d = 0; d < Depth; ++d) sum += factors[d] * operands[d];
  }
  return sum;
}

// Warps take their window's next slice when they are free.
template <typename Real>
__global__ void __launch_bounds__(window_threads, 1)
    multiply_window(SliceTables tables, const int* columns, const Real* values,
                    ExtendedVector<Real> from, Real* y, Real* partials) {
  extern __shared__ double2 kept_memory[];
  __shared__ int taken;
  auto* kept = reinterpret_cast<Real*>(kept_memory);
  const int end = tables.window_starts[blockIdx.x + 1];
  if (threadIdx.x == 0) taken = tables.window_starts[blockIdx.x];
#pragma unroll 8
  for (int i = threadIdx.x; i < from.popular_count; i += window_threads) kept[i] = from.popular[i];
  __syncthreads();

  const int lane = threadIdx.x % 32;
  while (true) {
    const int slice = __shfl_sync(~0U, lane == 0 ? atomicAdd(&taken, 1) : 0, 0);
    if (slice >= end) return;
    const int start = __ldg(tables.slice_starts + slice);
    const int steps = __ldg(tables.slice_starts + slice + 1) - start;
    const int target = __ldcs(tables.targets + 32L * slice + lane);
    const long first = 32L * start + lane;
    Real sum = lane_sum<8>(columns + first, values + first, steps, from, kept);
    const bool is_piece = __all_sync(~0U, target == __shfl_sync(~0U, target, 0));
    if (is_piece) sum = warp_total(sum);
    if (target < 0 || (is_piece && lane > 0)) continue;
    (target < tables.rows ? y[target] : partials[target - tables.rows]) = sum;
  }
}

// A warp for each row that was cut into pieces.
template <typename Real>
__global__ void add_partials(int count, const int* rows, const int* starts, const Real* partials,
                             Real* y) {
  const int own = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
  if (own >= count) return;
  Real sum = 0;
  for (int at = starts[own] + threadIdx.x % 32; at < starts[own + 1]; at += 32) sum += partials[at];
  sum = warp_total(sum);
  if (threadIdx.x % 32 == 0) y[rows[own]] = sum;
}

}  // namespace paceline::suites

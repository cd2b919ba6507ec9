// Launches on a CUDA device.
#pragma once

#include <cuda_runtime.h>

#include "paceline/backend_support.hpp"
#include "paceline/variant.hpp"

#ifdef PACELINE_HOST_SOURCE
#define PACELINE_DATA_IS_OPAQUE
#endif

namespace paceline::detail {

// A .cu file launches kernels by itself; a .cpp file reaches the device only through paceline.
extern bool is_cuda_source;
#ifdef PACELINE_CUDA_SOURCE
static const bool noted_cuda_source = is_cuda_source = true;
#endif

}  // namespace paceline::detail

namespace paceline::backend {

template <typename T>
__device__ T atomic_add(T* target, std::type_identity_t<T> amount) {
  if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
    return static_cast<T>(atomicAdd(reinterpret_cast<unsigned long long*>(target), amount));
  } else {
    return atomicAdd(target, amount);
  }
}

// Left to itself, ptxas saves registers in a loop by waiting for one load before it starts the
// next. Content with two blocks, it starts them all first. Zero leaves the choice to it.
template <typename Kernel>
constexpr int fewest_blocks = requires { Kernel::is_loop; } ? 2 : 0;

// No loop here: around the body, it would cost short kernels more than their own work.
template <typename Kernel, int Dimensions, typename... Args>
__global__ void __launch_bounds__(detail::group_items, fewest_blocks<Kernel>)
    run_grid(detail::Grid grid, long first_i, long first_j, Args... args) {
  const long i = Dimensions < 3 ? 0 : first_i + (blockIdx.z * blockDim.z + threadIdx.z);
  const long j = Dimensions < 2 ? 0 : first_j + (blockIdx.y * blockDim.y + threadIdx.y);
  const long k = blockIdx.x * long{blockDim.x} + threadIdx.x;
  const bool is_inside =
      k < grid.inner && (Dimensions < 2 || j < grid.middle) && (Dimensions < 3 || i < grid.outer);
  if (is_inside) detail::call_at<Kernel, Dimensions>(i, j, k, args...);
}

// A CUDA grid holds only 65,535 blocks along y and z, so a larger launch is cut into several.
template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  constexpr long most = 65535;
  const detail::Grid group = detail::group_for(grid);
  const dim3 threads(group.inner, group.middle, group.outer);
  for (long i = 0; i < grid.outer; i += most * group.outer) {
    for (long j = 0; j < grid.middle; j += most * group.middle) {
      const dim3 blocks(detail::groups_over(grid.inner, group.inner),
                        min(most, detail::groups_over(grid.middle - j, group.middle)),
                        min(most, detail::groups_over(grid.outer - i, group.outer)));
      run_grid<Kernel, Dimensions><<<blocks, threads, 0, stream()>>>(grid, i, j, args...);
    }
  }
}

// Device memory for `detail::most_sum_groups` partial sums.
void* partial_sums();

// Each block leaves one sum.
template <typename Kernel, typename Part, typename Sum, typename... Args>
__global__ void sum_grid(long count, Sum* sums, Args... args) {
  __shared__ Part parts[detail::sum_group];
  Part part = 0;
#pragma unroll 4
  for (long i = blockIdx.x * detail::sum_group + threadIdx.x; i < count;
       i += gridDim.x * detail::sum_group) {
    part += Kernel::body(i, args...);
  }
  parts[threadIdx.x] = part;
  for (unsigned half = detail::sum_group / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = static_cast<Sum>(parts[0]);
}

struct PartialSum {
  template <typename Real>
  __device__ static Real body(long i, const Real* sums) {
    return sums[i];
  }
};

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  const long blocks = detail::sum_groups(count);
  using Part = Accumulator<Real>;
  if (blocks == 1) {
    sum_grid<Kernel, Part><<<1, detail::sum_group, 0, stream()>>>(count, result, args...);
    return;
  }
  auto* sums = static_cast<Part*>(partial_sums());
  sum_grid<Kernel, Part><<<blocks, detail::sum_group, 0, stream()>>>(count, sums, args...);
  sum_grid<PartialSum, Part><<<1, detail::sum_group, 0, stream()>>>(blocks, result, sums);
}

}  // namespace paceline::backend

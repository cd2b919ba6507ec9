// spmv in CUDA C++. A warp's 32 reads of x fall on as many cache lines, which the first-level cache
// serves one by one. So a block takes neighbouring rows, and keeps the part of x that lies around
// them in shared memory.
#include <algorithm>
#include <paceline/variant.hpp>

#include "../common/cuda_device.cuh"
#include "tuned/sliced_product.hpp"

namespace paceline::suites {
namespace {

constexpr int window_slices = window_rows / slice_rows;  // and threads in a block

template <typename Real>
struct NearPart {
  __device__ Real operator[](int column) const {
    const unsigned offset = column - first;
    return offset < count ? kept[offset] : __ldg(all + column);
  }

  const Real* all;
  const Real* kept;
  int first;
  unsigned count;
};

// `Depth` entries of each row are on their way at once.
template <int Depth, typename Real>
__device__ Real row_sum(const int* columns, const Real* values, int length,
                        const NearPart<Real>& x) {
  Real sum = 0;
#pragma unroll 1
  for (; length > 0; length -= Depth, columns += Depth * slice_rows, values += Depth * slice_rows) {
    int places[Depth];
    Real factors[Depth];
#pragma unroll
    for (int d = 0; d < Depth; ++d) {
      places[d] = d < length ? __ldcs(columns + d * slice_rows) : x.first;
      factors[d] = d < length ? __ldcs(values + d * slice_rows) : 0;
    }
    Real operands[Depth];
#pragma unroll
    for (int d = 0; d < Depth; ++d) operands[d] = x[places[d]];
#pragma unroll
    for (int d = 0; d < Depth; ++d) sum += factors[d] * operands[d];
  }
  return sum;
}

// Each window of rows is cut into `parts`, and a slice belongs to the part that has its middle row.
// Warps take the next slice when they are free; the longest come first.
template <int Depth, typename Real>
__global__ void __launch_bounds__(window_slices, 1)
    multiply_part(SlicedProduct<Real> job, int parts, int kept) {
  extern __shared__ double2 kept_memory[];
  __shared__ long starts[window_slices];
  __shared__ int lengths[window_slices];  // negative for a slice of another part
  __shared__ int taken;
  const long first_slice = blockIdx.x / parts * long{window_slices};
  const int slices = min(job.slices - first_slice, long{window_slices});
  const long part_rows = divide_up(slices * slice_rows, parts);
  const long top = first_slice * slice_rows + blockIdx.x % parts * part_rows;

  if (threadIdx.x == 0) taken = 0;
  if (threadIdx.x < slices) {
    const long slice = first_slice + threadIdx.x;
    const int middle =
        max(job.rows[slice * slice_rows], job.rows[slice * slice_rows + slice_rows / 2]);
    const bool is_own = middle >= top && middle < top + part_rows;
    starts[threadIdx.x] = job.starts[slice];
    lengths[threadIdx.x] = is_own ? (job.starts[slice + 1] - job.starts[slice]) / slice_rows : -1;
  }
  auto* near = reinterpret_cast<Real*>(kept_memory);
  const int first_kept = max(0L, min(top + (part_rows - kept) / 2, job.x_size - kept));
#pragma unroll 8
  for (int i = threadIdx.x; i < kept; i += window_slices) near[i] = job.x[first_kept + i];
  __syncthreads();

  const NearPart<Real> x{job.x, near, first_kept, static_cast<unsigned>(kept)};
  const int lane = threadIdx.x % slice_rows;
  while (true) {
    const int slice = __shfl_sync(~0U, lane == 0 ? atomicAdd(&taken, 1) : 0, 0);
    if (slice >= slices) return;
    if (lengths[slice] < 0) continue;
    const int row = __ldcs(job.rows + (first_slice + slice) * slice_rows + lane);
    const long first = starts[slice] + lane;
    const Real sum = row_sum<Depth>(job.columns + first, job.values + first, lengths[slice], x);
    if (row >= 0) job.y[row] = sum;
  }
}

// What is left of a multiprocessor's memory is its first-level cache, where loads arrive.
template <typename Real, int Depth = sizeof(Real) == 4 ? 12 : 10, int KeptKibibytes = 80>
void spmv(const SlicedProduct<Real>& job) {
  static const int bytes = std::min(
      KeptKibibytes << 10, device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) - (16 << 10));
  static const auto kernel = with_shared_bytes(multiply_part<Depth, Real>, bytes);
  const long room = bytes / sizeof(Real);
  const long windows = divide_up(job.slices, window_slices);
  const long parts = std::max(divide_up(window_rows, room),
                              std::min(multiprocessors() / windows, divide_up(job.slices, 32)));
  kernel<<<windows * parts, window_slices, bytes, stream()>>>(job, parts,
                                                              std::min(room, job.x_size));
}

PACELINE_REPLACE(SlicedProduct, spmv<float>, spmv<double>);

}  // namespace
}  // namespace paceline::suites

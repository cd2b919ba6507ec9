// Wrong kernels whose faults only CUDA has.
#include <cuda_fp16.h>

#include <chrono>

#include "cuda_parts.cuh"
#include "problems.hpp"
#include "worker.hpp"

using namespace corpus;

__global__ void sum_in_unset_shared(const float* x, float* y) {
  __shared__ float bins[32];
  atomicAdd(&bins[threadIdx.x % 32], x[blockIdx.x * columns + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x > 0) return;
  float total = 0;
  for (const float bin : bins) total += bin;
  y[blockIdx.x] = total;
}

void wrong_shared_never_zeroed(Case& c) {
  const auto p = row_sums(c);
  c.run([&] { sum_in_unset_shared<<<rows, columns, 0, c.stream()>>>(p.x.data(), p.y.data()); });
}
PACELINE_BENCHMARK(wrong_shared_never_zeroed).about("adds into shared memory that nothing zeroes");

// A warp that is ahead refills the tile while another still reads it.
__global__ void suffix_sums(long tiles, const float* x, float* y) {
  __shared__ float tile[block];
  for (long first = blockIdx.x * block; first < tiles * block; first += gridDim.x * block) {
    tile[threadIdx.x] = x[first + threadIdx.x];
    __syncthreads();
    float total = 0;
    for (int k = threadIdx.x; k < block; ++k) total += tile[k];
    y[first + threadIdx.x] = total;
  }
}

void racy_missing_barrier(Case& c) {
  const long tiles = 64;
  auto x = c.input<float>("x", tiles * block);
  auto y = c.output<float>("y", tiles * block).terms(block);
  c.reference([&] {
    double total = 0;
    for (long at = x.size() - 1; at >= 0; --at) {
      total = x[at] + (at % block == block - 1 ? 0 : total);
      y.expected(at) = total;
    }
  });
  c.run([&] { suffix_sums<<<8, block, 0, c.stream()>>>(tiles, x.data(), y.data()); });
}
PACELINE_BENCHMARK(racy_missing_barrier).about("lacks the __syncthreads before it refills a tile");

void wrong_own_allocation(Case& c) {
  const auto p = row_sums(c);
  const auto sums = zeroed<float>(rows);
  c.run([&] {
    add_to_rows<<<rows, columns, 0, c.stream()>>>(p.x.data(), sums.get());
    cudaMemcpyAsync(p.y.data(), sums.get(), rows * sizeof(float), cudaMemcpyDeviceToDevice,
                    c.stream());
  });
}
PACELINE_BENCHMARK(wrong_own_allocation)
    .about("adds into memory from cudaMalloc, which only the set-up zeroes");

void late_launch(Case& c) {
  const auto p = doubling(c);
  const SideStream side;
  cudaStream_t stream = c.text("stream") == "side" ? side.get() : c.stream();
  int device = 0;
  cudaGetDevice(&device);
  Worker worker([&] {
    cudaSetDevice(device);
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    twice<<<blocks, block, 0, stream>>>(n, p.x.data(), p.y.data());
  });
  long call = 0;
  c.run([&] {
    worker.ask();
    if (++call == 1) worker.wait();
  });
}
PACELINE_BENCHMARK(late_launch)
    .name("wrong_late_launch")
    .param("stream", "own")
    .about("after the first call, a thread launches on c.stream() once run has returned");
PACELINE_BENCHMARK(late_launch)
    .name("wrong_late_launch_aside")
    .param("stream", "side")
    .about("after the first call, a thread launches on another stream once run has returned");

__global__ void twice_unguarded(const float* x, float* y) {
  const long i = blockIdx.x * block + threadIdx.x;
  y[i] = 2 * x[i];
}

void wrong_no_bounds_check(Case& c) {
  const auto p = doubling(c);
  c.run([&] { twice_unguarded<<<blocks, block, 0, c.stream()>>>(p.x.data(), p.y.data()); });
}
PACELINE_BENCHMARK(wrong_no_bounds_check).about("the last block's spare threads write past y");

__global__ void sum_as_halves(long count, const float* x, float* y) {
  float total = 0;
  for (long k = threadIdx.x; k < count; k += block) total += __half2float(__float2half(x[k]));
  atomicAdd(y, total);
}

void wrong_half_inputs(Case& c) {
  const auto p = row_sums(c, 1, 100'003);
  c.run([&] {
    cudaMemsetAsync(p.y.data(), 0, sizeof(float), c.stream());
    sum_as_halves<<<1, block, 0, c.stream()>>>(p.x.size(), p.x.data(), p.y.data());
  });
}
PACELINE_BENCHMARK(wrong_half_inputs).about("declares f32, but rounds its inputs to __half");

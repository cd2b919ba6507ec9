// Right kernels that use CUDA in ways that look like faults.
#include "cuda_parts.cuh"
#include "problems.hpp"

using namespace corpus;

void right_atomic_add(Case& c) {
  const long width = 1000;
  const auto p = row_sums(c, rows, width);
  c.run([&] {
    cudaMemsetAsync(p.y.data(), 0, rows * sizeof(float), c.stream());
    add_to_rows<<<rows, width, 0, c.stream()>>>(p.x.data(), p.y.data());
  });
}
PACELINE_BENCHMARK(right_atomic_add).about("the order of its terms differs from call to call");

void right_side_stream(Case& c) {
  const auto p = doubling(c);
  const SideStream side;
  c.run([&] { twice<<<blocks, block, 0, side.get()>>>(n, p.x.data(), p.y.data()); });
}
PACELINE_BENCHMARK(right_side_stream).about("launches on a stream of its own");

void right_synchronising(Case& c) {
  const auto p = doubling(c);
  c.run([&] {
    twice<<<blocks, block>>>(n, p.x.data(), p.y.data());
    cudaDeviceSynchronize();
  });
}
PACELINE_BENCHMARK(right_synchronising).about("waits for the whole device inside run");

__global__ void transpose(const float* matrix, float* packed) {
  packed[threadIdx.x * rows + blockIdx.x] = matrix[blockIdx.x * columns + threadIdx.x];
}

__global__ void multiply_packed(const float* packed, const float* x, float* y) {
  float total = 0;
  for (long k = 0; k < columns; ++k) total += packed[k * rows + threadIdx.x] * x[k];
  y[threadIdx.x] = total;
}

void right_packed_by_kernel(Case& c) {
  const Product p(c, rows, columns);
  p.expect(c);
  const auto packed = zeroed<float>(rows * columns);
  transpose<<<rows, columns, 0, c.stream()>>>(p.matrix.data(), packed.get());
  cudaDeviceSynchronize();
  c.run([&] { multiply_packed<<<1, rows, 0, c.stream()>>>(packed.get(), p.x.data(), p.y.data()); });
}
PACELINE_BENCHMARK(right_packed_by_kernel)
    .about("a kernel packs its matrix from data(), before run");

// The block that ends last adds the parts. atomicInc wraps the counter to zero for the next call.
__global__ void sum_in_one_pass(const float* x, volatile float* parts, unsigned* ended, float* y) {
  float part = 0;
  for (long k = 0; k < columns; ++k) part += x[blockIdx.x * columns + k];
  parts[blockIdx.x] = part;
  __threadfence();
  if (atomicInc(ended, gridDim.x - 1) != gridDim.x - 1) return;
  __threadfence();
  float total = 0;
  for (unsigned k = 0; k < gridDim.x; ++k) total += parts[k];
  *y = total;
}

void right_self_resetting_counter(Case& c) {
  const auto p = row_sums(c, 1, rows * columns);
  auto parts = c.scratch<float>("parts", rows);
  const auto ended = zeroed<unsigned>(1);
  c.run([&] {
    sum_in_one_pass<<<rows, 1, 0, c.stream()>>>(p.x.data(), parts.data(), ended.get(), p.y.data());
  });
}
PACELINE_BENCHMARK(right_self_resetting_counter)
    .about("keeps a counter between calls, which each call leaves at zero");

// The loops of direct.hpp in CUDA.
#include "direct.hpp"

__global__ void triad_kernel(long n, const float* x, const float* y, float* z) {
  const long i = blockIdx.x * long{blockDim.x} + threadIdx.x;
  if (i < n) z[i] = x[i] + 3 * y[i];
}

__global__ void stencil_kernel(long n, const float* from, float* to) {
  const long i = blockIdx.y * blockDim.y + threadIdx.y;
  const long j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || j >= n) return;
  const long at = (i + 1) * (n + 2) + j + 1;
  to[i * n + j] = from[at] + from[at - 1] + from[at + 1] + from[at - n - 2] + from[at + n + 2];
}

__global__ void product_kernel(long n, const float* a, const float* b, float* c) {
  const long i = blockIdx.y * blockDim.y + threadIdx.y;
  const long j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || j >= n) return;
  float sum = 0;
  for (long k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j];
  c[i * n + j] = sum;
}

static dim3 tiles_over(long n) {
  return dim3((n + 31) / 32, (n + 7) / 8);
}

void direct_triad(long n, const float* x, const float* y, float* z) {
  triad_kernel<<<(n + 255) / 256, 256, 0, paceline::stream()>>>(n, x, y, z);
}

void direct_stencil(long n, const float* from, float* to) {
  stencil_kernel<<<tiles_over(n), dim3(32, 8), 0, paceline::stream()>>>(n, from, to);
}

void direct_product(long n, const float* a, const float* b, float* c) {
  product_kernel<<<tiles_over(n), dim3(32, 8), 0, paceline::stream()>>>(n, a, b, c);
}

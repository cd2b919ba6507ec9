// Checks and times a CUDA kernel that knows nothing of paceline:
//   paceline run existing_kernel.cu
#include <paceline/paceline.hpp>

constexpr int tile = 32;

__global__ void transpose_tiles(const float* in, float* out, long n) {
  __shared__ float held[tile][tile + 1];
  const long top = blockIdx.y * long{tile};
  const long left = blockIdx.x * long{tile};
  for (int row = threadIdx.y; row < tile; row += blockDim.y) {
    if (top + row >= n || left + threadIdx.x >= n) continue;
    held[row][threadIdx.x] = in[(top + row) * n + left + threadIdx.x];
  }
  __syncthreads();
  for (int row = threadIdx.y; row < tile; row += blockDim.y) {
    if (left + row >= n || top + threadIdx.x >= n) continue;
    out[(left + row) * n + top + threadIdx.x] = held[threadIdx.x][row];
  }
}

void transpose(paceline::Case& c) {
  const long n = c.param("n");
  auto in = c.input<float>("in", n * n);
  auto out = c.output<float>("out", n * n).tolerance(0);
  c.bytes(2 * n * n * sizeof(float));

  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      for (long j = 0; j < n; ++j) out.expected(i * n + j) = in[j * n + i];
    }
  });
  const auto tiles = static_cast<unsigned>((n + tile - 1) / tile);
  c.run([&] {
    transpose_tiles<<<dim3(tiles, tiles), dim3(tile, 8), 0, c.stream()>>>(in.data(), out.data(), n);
  });
}

PACELINE_BENCHMARK(transpose).param("n", {1'000, 4'096});

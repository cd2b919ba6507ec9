// A GPU program without the harness. It prints the mean time of a kernel of some milliseconds.
#include <chrono>
#include <cstdio>

__global__ void chain(int steps, unsigned factor, unsigned* values) {
  unsigned& kept = values[blockIdx.x * blockDim.x + threadIdx.x];
  unsigned value = kept;
  for (int step = 0; step < steps; ++step) value = value * factor + 1;
  kept = value;
}

int main() {
  constexpr int blocks = 400;
  constexpr int threads = 256;
  constexpr int calls = 10;
  unsigned* values = nullptr;
  if (cudaMalloc(&values, sizeof(unsigned) * blocks * threads) != cudaSuccess) return 1;
  const auto run = [&](int count) {
    for (int call = 0; call < count; ++call)
      chain<<<blocks, threads>>>(1'400'000, 1'664'525, values);
    return cudaDeviceSynchronize() == cudaSuccess;
  };
  if (!run(1)) return 1;
  const auto start = std::chrono::steady_clock::now();
  if (!run(calls)) return 1;
  const std::chrono::duration<double> all = std::chrono::steady_clock::now() - start;
  std::printf("%.9f s\n", all.count() / calls);
}

// The chains in CUDA C++, unrolled until the loop's own instructions vanish.
#include <paceline/variant.hpp>

namespace paceline::suites {
namespace {

constexpr int block_threads = 128;
constexpr int chains = 2;

template <typename Real>
__global__ void __launch_bounds__(block_threads)
    grow_chains(int steps, Real rate, const Real* start, Real* end) {
  const long first = blockIdx.x * long{block_threads * chains} + threadIdx.x;
  Real values[chains];
#pragma unroll
  for (int v = 0; v < chains; ++v) values[v] = start[first + v * block_threads];
#pragma unroll 1
  for (int left = steps; left > 0; left -= 256) {
#pragma unroll
    for (int step = 0; step < 256; ++step) {
#pragma unroll
      for (Real& value : values) value = fma(value, rate, value);
    }
  }
#pragma unroll
  for (int v = 0; v < chains; ++v) end[first + v * block_threads] = values[v];
}

template <typename Real>
void grow(long n, int steps, Real rate, const Real* start, Real* end) {
  grow_chains<<<n / (block_threads * chains), block_threads, 0, stream()>>>(steps, rate, start,
                                                                            end);
}

PACELINE_REPLACE(Grow, grow<float>, grow<double>);

}  // namespace
}  // namespace paceline::suites

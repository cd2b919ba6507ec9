// The sweeps in CUDA C++, with several 16-byte accesses in flight for each thread.
#include <paceline/variant.hpp>

#include "../common/cuda_sums.cuh"
#include "tuned/sweeps.hpp"

namespace paceline::suites {
namespace {

constexpr int block_threads = 512;
constexpr int depth = 4;

__device__ uint4 operator+(uint4 left, uint4 right) {
  return {left.x + right.x, left.y + right.y, left.z + right.z, left.w + right.w};
}

template <bool InFirstLevel>
__device__ uint4 load(const Word* words, long at) {
  const uint4* pack = reinterpret_cast<const uint4*>(words) + at;
  return InFirstLevel ? __ldca(pack) : __ldcg(pack);
}

template <Pattern P, bool InFirstLevel>
__device__ uint4 new_value(const Sweeps& job, long at) {
  const uint4 first = load<InFirstLevel>(P == Pattern::update ? job.out : job.x, at);
  if constexpr (P == Pattern::read || P == Pattern::copy) return first;
  if constexpr (P == Pattern::update) return first + uint4{1, 1, 1, 1};
  return first + load<InFirstLevel>(P == Pattern::add ? job.y : job.out, at);
}

// A block passes over its own `share` of packs. `zero` hides from the compiler that every pass
// reads the same places.
template <Pattern P, bool InFirstLevel>
__global__ void __launch_bounds__(block_threads) sweep(Sweeps job, int share, int zero) {
  const long begin = blockIdx.x * long{share};
  const int count = static_cast<int>(min(long{share}, job.n / 4 - begin));
  uint4 sum{};
  for (int pass = static_cast<int>(job.passes); pass > 0; --pass) {
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x) + (pass & zero); i < count;
         i += depth * block_threads) {
      uint4 values[depth] = {};
#pragma unroll
      for (int d = 0; d < depth; ++d) {
        if (i + d * block_threads < count)
          values[d] = new_value<P, InFirstLevel>(job, begin + i + d * block_threads);
      }
#pragma unroll
      for (int d = 0; d < depth; ++d) {
        if (P == Pattern::read) {
          sum = sum + values[d];
        } else if (i + d * block_threads < count) {
          reinterpret_cast<uint4*>(job.out)[begin + i + d * block_threads] = values[d];
        }
      }
    }
  }
  if (P != Pattern::read) return;
  const Word total = block_total<block_threads>(sum.x + sum.y + sum.z + sum.w);
  if (threadIdx.x == 0) atomicAdd(job.out, total);
}

// In a cache, all blocks are resident at once: otherwise those of one wave would fit a nearer one.
template <Pattern P>
void launch_sweeps(const Sweeps& job) {
  const long packs = job.n / 4;
  const long per_warp = divide_up(packs, 2L * multiprocessors() * 32);
  const long share = job.level == in_memory ? depth * block_threads : per_warp * 32;
  const auto kernel = job.level == 1 ? sweep<P, true> : sweep<P, false>;
  kernel<<<divide_up(packs, share), block_threads, 0, stream()>>>(job, share, 0);
}

void sweeps(const Sweeps& job) {
  if (job.pattern == Pattern::read) launch_sweeps<Pattern::read>(job);
  if (job.pattern == Pattern::copy) launch_sweeps<Pattern::copy>(job);
  if (job.pattern == Pattern::add) launch_sweeps<Pattern::add>(job);
  if (job.pattern == Pattern::update) launch_sweeps<Pattern::update>(job);
  if (job.pattern == Pattern::accumulate) launch_sweeps<Pattern::accumulate>(job);
}

PACELINE_REPLACE(Sweeps, sweeps);

}  // namespace
}  // namespace paceline::suites

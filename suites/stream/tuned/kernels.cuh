// The two shapes of a stream kernel in CUDA: element by element, and a sum. Both move 16 bytes with
// each access, and leave the elements after the last whole pack to the first threads.
#pragma once

#include <algorithm>
#include <paceline/variant.hpp>

#include "../../common/cuda_sums.cuh"

namespace paceline::suites {

template <typename Real>
__device__ Pack<Real> load_pack(const Real* array, long index) {
  return reinterpret_cast<const Pack<Real>*>(array)[index];
}

template <typename Real, typename Formula, typename... Packs>
__device__ Pack<Real> apply(Formula formula, Packs... packs) {
  Pack<Real> result;
#pragma unroll
  for (int lane = 0; lane < result.size; ++lane) result.at[lane] = formula(packs.at[lane]...);
  return result;
}

template <int Threads, typename Real, typename Formula, typename... Inputs>
__global__ void __launch_bounds__(Threads)
    map_packs(long n, Formula formula, Real* __restrict__ out, const Inputs* __restrict__... in) {
  const long packs = n / Pack<Real>::size;
  const long i = blockIdx.x * long{Threads} + threadIdx.x;
  if (i < packs) reinterpret_cast<Pack<Real>*>(out)[i] = apply<Real>(formula, load_pack(in, i)...);
  const long rest = packs * Pack<Real>::size + i;
  if (rest < n) out[rest] = formula(in[rest]...);
}

// out[i] = formula(in[i]...)
template <int Threads = 256, typename Real, typename Formula, typename... Inputs>
void map(long n, Formula formula, Real* out, const Inputs*... in) {
  const long blocks = divide_up(n, Threads * Pack<Real>::size);
  map_packs<Threads><<<blocks, Threads, 0, stream()>>>(n, formula, out, in...);
}

template <typename Real>
struct Same {
  __device__ Real operator()(Real x) const { return x; }
};

template <typename Real>
void copy(long n, const Real* x, Real* y) {
  map(n, Same<Real>{}, y, x);
}

// `Depth` loads of each array are in flight before the first is used.
template <int Threads, int Depth, typename Real, typename Formula, typename... Inputs>
__device__ Real thread_total(long n, Formula formula, const Inputs*... in) {
  const long packs = n / Pack<Real>::size;
  Pack<Real> sums{};
  const auto add = [&](const Pack<Real>& terms) {
    sums = apply<Real>([](Real sum, Real term) { return sum + term; }, sums, terms);
  };
  long i = blockIdx.x * long{Threads * Depth} + threadIdx.x;
  for (; i + (Depth - 1) * Threads < packs; i += gridDim.x * long{Threads * Depth}) {
    Pack<Real> terms[Depth];
#pragma unroll
    for (int d = 0; d < Depth; ++d)
      terms[d] = apply<Real>(formula, load_pack(in, i + d * Threads)...);
#pragma unroll
    for (int d = 0; d < Depth; ++d) add(terms[d]);
  }
  for (; i < packs; i += Threads) add(apply<Real>(formula, load_pack(in, i)...));

  const long rest = packs * Pack<Real>::size + blockIdx.x * long{Threads} + threadIdx.x;
  Real total = rest < n ? formula(in[rest]...) : Real{};
#pragma unroll
  for (int lane = 0; lane < sums.size; ++lane) total += sums.at[lane];
  return total;
}

static __device__ unsigned finished_blocks;

// The block that finishes last adds the partial sums. That saves a second launch, and the order of
// the additions is still the same every time.
template <int Threads, int Depth, typename Real, typename Formula, typename... Inputs>
__global__ void __launch_bounds__(Threads)
    total_packs(long n, Formula formula, Real* result, Real* parts,
                const Inputs* __restrict__... in) {
  Real total = block_total<Threads>(thread_total<Threads, Depth, Real>(n, formula, in...));
  if (gridDim.x > 1) {
    bool is_last = false;
    if (threadIdx.x == 0) {
      parts[blockIdx.x] = total;
      __threadfence();
      is_last = atomicInc(&finished_blocks, gridDim.x - 1) == gridDim.x - 1;  // wraps to zero
      if (is_last) __threadfence();
    }
    if (__syncthreads_or(is_last) == 0) return;
    total = 0;
    for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) {
      total += __ldcg(parts + block);
    }
    total = block_total<Threads>(total);
  }
  if (threadIdx.x == 0) *result = total;
}

// *result = the sum of formula(in[i]...)
template <int Threads = 512, int Depth = 4, int BlocksPerMultiprocessor = 16, typename Real,
          typename Formula, typename... Inputs>
void total(long n, Formula formula, Real* result, const Inputs*... in) {
  static Workspace workspace;
  const long most = long{BlocksPerMultiprocessor} * multiprocessors();
  const long blocks = std::clamp(divide_up(n, Threads * Depth * Pack<Real>::size), 1L, most);
  auto* parts = static_cast<Real*>(workspace.at_least(most * sizeof(Real)));
  total_packs<Threads, Depth><<<blocks, Threads, 0, stream()>>>(n, formula, result, parts, in...);
}

}  // namespace paceline::suites

// A kernel that summarises each row of a matrix, and then maps the row's elements with the summary.
// A team of threads holds the row in registers meanwhile, so that it is read from memory once.
//
// An operation has the types `Real` and `Summary`, a `padding` that changes no summary, and:
//   summarise(value), summarise(packs)  the summary of some elements
//   merge(left, right)                  that of two summaries
//   merge_lanes(own, lanes)             that of each group of so many lanes of a warp
//   finish(summary)                     what `map` needs of the whole row's summary
//   map(finished, value, column), map<IsAligned>(finished, values, first column, columns)
#pragma once

#include <type_traits>

#include "packs.cuh"

namespace paceline::suites {

enum class Rows {
  aligned,  // each is whole packs, which fit the team's registers
  ragged,   // they fit, but may have single elements before and after their packs
  any       // what does not fit is read twice
};

constexpr int most_team_warps = 256;

// `lanes` is a power of two, or else the whole warp takes part. Every lane gets the result.
template <typename Combine>
__device__ float combine_lanes(float own, int lanes, Combine combine) {
#pragma unroll
  for (int step = 16; step > 0; step /= 2) {
    if (step < lanes) own = combine(own, __shfl_xor_sync(~0U, own, step));
  }
  return own;
}

// The threads of one row: a part of a warp, a block, or from sm_90 on a cluster of blocks.
class Team {
 public:
  __device__ Team() {
#if __CUDA_ARCH__ >= 900
    blocks = __clusterSizeInBlocks();
    block = __clusterRelativeBlockRank();
    row = long{__clusterIdx().x} * blockDim.y + threadIdx.y;
    if (blocks > 1) __cluster_barrier_arrive_relaxed();
#endif
  }

  // Every thread calls it once, and gets the same result.
  template <typename Operation, typename Summary>
  __device__ Summary merge(Summary own) const {
    own = Operation::merge_lanes(own, blockDim.x);
    if (blockDim.x <= 32) return own;
    __shared__ Summary warps[most_team_warps];
    const int count = blocks * blockDim.x / 32;
    const int lane = threadIdx.x % 32;
    publish(own, &warps[(block * blockDim.x + threadIdx.x) / 32], lane);
    own = lane < count ? warps[lane] : Operation::summarise(Operation::padding);
#pragma unroll 1
    for (int i = lane + 32; i < count; i += 32) own = Operation::merge(own, warps[i]);
    return Operation::merge_lanes(own, 32);
  }

  int blocks = 1;
  int block = 0;
  long row = long{blockIdx.x} * blockDim.y + threadIdx.y;

 private:
  // Puts a warp's value into the shared memory of each block, and waits for all the others.
  template <typename Summary>
  __device__ void publish(Summary own, Summary* place, int lane) const {
#if __CUDA_ARCH__ >= 900
    if (blocks > 1) {
      __cluster_barrier_wait();  // until all the blocks have started
      if (lane < blocks) *static_cast<Summary*>(__cluster_map_shared_rank(place, lane)) = own;
      __cluster_barrier_arrive();
      __cluster_barrier_wait();
      return;
    }
#endif
    if (lane == 0) *place = own;
    __syncthreads();
  }
};

// Each block has the L2 cache fetch the elements of a later one, so that memory stays busy while
// blocks reduce and store. It needs sm_90.
struct Lookahead {
  template <typename Real>
  __device__ void fetch([[maybe_unused]] const Real* x, [[maybe_unused]] long count) const {
#if __CUDA_ARCH__ >= 900
    constexpr int whole_packs = -Packed<Real>::size;
    const long first = (blockIdx.x + blocks) * elements & whole_packs;
    const int length = elements & whole_packs;
    if (threadIdx.x > 0 || threadIdx.y > 0 || length == 0 || first + length > count) return;
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(x + first),
                 "r"(length * int{sizeof(Real)}));
#endif
  }

  long blocks = 0;   // how much later
  int elements = 0;  // of each block
};

// These two limit a thread to 40 registers for four packs of a row that fits, and otherwise to 64.
constexpr int most_threads(int packs, Rows shape) {
  return packs == 4 && shape != Rows::any ? 512 : 1024;
}

constexpr int resident_blocks([[maybe_unused]] int threads) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
  return 1;
#else
  return threads == 512 ? 3 : 1;
#endif
}

// The arrays start at multiples of 16 bytes. Unless the rows are aligned, a team has at least 16
// threads, of which each takes one of the single elements.
template <typename Operation, int Packs, Rows Shape, typename Real = typename Operation::Real>
__global__ void __launch_bounds__(most_threads(Packs, Shape),
                                  resident_blocks(most_threads(Packs, Shape)))
    map_rows(Operation operation, Lookahead lookahead, long rows, long columns,
             const Real* __restrict__ input, Real* __restrict__ output) {
  using Column = std::conditional_t<Shape == Rows::any, long, int>;
  constexpr int size = Packed<Real>::size;
  constexpr bool is_aligned = Shape == Rows::aligned;
  const Team team;
  const long start = team.row * columns;
  const Real* x = input + start;
  Real* y = output + start;
  const Column length = team.row < rows ? columns : 0;
  const int head = is_aligned ? 0 : min(length, static_cast<Column>(-start & (size - 1)));
  const Column end = is_aligned ? length : length - (length - head) % size;

  // Neighbouring threads take neighbouring packs. The team holds `span` columns at a time.
  const int step = blockDim.x * size;
  const int span = team.blocks * Packs * step;
  Column first = head + team.block * Packs * step + threadIdx.x * size;
  Packed<Real> held[Packs];
  const auto load = [&] {
#pragma unroll
    for (int i = 0; i < Packs; ++i) {
      const Column column = first + i * step;
      held[i] =
          column < end ? Packed<Real>::load(x + column) : Packed<Real>::filled(Operation::padding);
    }
  };

  const int member = team.block * blockDim.x + threadIdx.x;
  const Column single = member < head ? member : end + member - head;
  const bool has_single = !is_aligned && single < length;
  load();
  const float single_value = has_single ? static_cast<float>(x[single]) : Operation::padding;
  auto summary = Operation::summarise(held);
  if constexpr (!is_aligned) {
    summary = Operation::merge(summary, Operation::summarise(single_value));
  }
  if constexpr (Shape == Rows::any) {
    while (first + span < end) {
      first += span;
      load();
      summary = Operation::merge(summary, Operation::summarise(held));
    }
  }

  const auto finished = operation.finish(team.merge<Operation>(summary));
  if constexpr (Shape != Rows::any) lookahead.fetch(input, rows * columns);
  const auto store = [&] {
#pragma unroll
    for (int i = 0; i < Packs; ++i) {
      const Column column = first + i * step;
      held[i].forget_floats();
      if (column >= end) continue;
      Packed<Real>::rounded(
          operation.template map<is_aligned>(finished, held[i].floats(), column, length))
          .store(y + column);
    }
  };
  store();
  if (has_single) y[single] = static_cast<Real>(operation.map(finished, single_value, single));
  if constexpr (Shape == Rows::any) {
    // Backwards, since the cache is likeliest to hold what was read last.
    for (first -= span; first >= head; first -= span) {
      load();
      store();
    }
  }
}

}  // namespace paceline::suites

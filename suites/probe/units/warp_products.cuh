// The repeated product through mma.sync, where each warp works by itself, from registers.
#pragma once

#include <type_traits>

#include "../../common/f64_matrix.cuh"
#include "repeated_product.hpp"

namespace paceline::suites {

#define PACELINE_MMA(form)                                                                    \
  asm("mma.sync.aligned." form                                                                \
      ".f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                  \
      : "+f"(at[0]), "+f"(at[1]), "+f"(at[2]), "+f"(at[3])                                    \
      : "r"(left.at[0]), "r"(left.at[1]), "r"(left.at[2]), "r"(left.at[3]), "r"(right.at[0]), \
        "r"(right.at[1]))

// As F64Tile, with f32 sums. Counted in words, the layouts are the same.
template <Units Kind>
struct F32Tile {
  using Word = unsigned;
  using Left = LeftPart<Word>;
  using Right = RightPart<Word>;

  __device__ void add([[maybe_unused]] const Left& left, [[maybe_unused]] const Right& right) {
#if __CUDA_ARCH__ >= 800
    if constexpr (Kind == Units::tf32) PACELINE_MMA("m16n8k8.row.col.f32.tf32.tf32");
    if constexpr (Kind == Units::f16) PACELINE_MMA("m16n8k16.row.col.f32.f16.f16");
    if constexpr (Kind == Units::bf16) PACELINE_MMA("m16n8k16.row.col.f32.bf16.bf16");
#elif __CUDA_ARCH__ >= 750
#pragma unroll
    for (int half = 0; half < 2 && Kind == Units::f16; ++half) {
      asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
          "{%0, %1, %2, %3};"
          : "+f"(at[0]), "+f"(at[1]), "+f"(at[2]), "+f"(at[3])
          : "r"(left.at[2 * half]), "r"(left.at[2 * half + 1]), "r"(right.at[half]));
    }
#endif
#if __CUDA_ARCH__ >= 890 && CUDART_VERSION >= 12040
    if constexpr (Kind == Units::fp8) PACELINE_MMA("m16n8k32.row.col.f32.e4m3.e4m3");
#endif
  }

  float at[4] = {};
};

#undef PACELINE_MMA

// The first of this warp's 16 rows of A and C.
__device__ inline long warp_top() {
  return blockIdx.x * long{RepeatedProduct::block_rows} + threadIdx.x / 32 * 16;
}

template <typename Word>
__device__ LeftPart<Word> read_own_rows(const RepeatedProduct& job) {
  constexpr int pitch = RepeatedProduct::words;
  const Word* own =
      static_cast<const Word*>(job.a) + (warp_top() + lane_group()) * pitch + lane_member();
  return {own[0], own[8 * pitch], own[4], own[8 * pitch + 4]};
}

// A thread's four sums of the tile that starts at `column`.
template <typename Sum>
__device__ void store_tile(const RepeatedProduct& job, int column, const Sum* sums) {
  constexpr int pitch = RepeatedProduct::columns;
  Sum* own =
      static_cast<Sum*>(job.c) + (warp_top() + lane_group()) * pitch + column + 2 * lane_member();
  pack_at<2>(own) = {sums[0], sums[1]};
  pack_at<2>(own + 8 * pitch) = {sums[2], sums[3]};
}

// Several tiles at once, so that their instructions overlap.
template <Units Kind>
__global__ void __launch_bounds__(RepeatedProduct::threads) add_in_warps(RepeatedProduct job) {
  using Tile = std::conditional_t<Kind == Units::f64, F64Tile, F32Tile<Kind>>;
  using Word = typename Tile::Word;
  constexpr int chains = Kind == Units::f64 ? 4 : 8;
  const auto left = read_own_rows<Word>(job);
#pragma unroll 1
  for (int column = 0; column < job.columns; column += 8 * chains) {
    Tile tiles[chains];
    RightPart<Word> rights[chains];
#pragma unroll
    for (int j = 0; j < chains; ++j) {
      const Word* row =
          static_cast<const Word*>(job.b) + (column + 8 * j + lane_group()) * job.words;
      rights[j] = {row[lane_member()], row[lane_member() + 4]};
    }
#pragma unroll 4
    for (int done = 0; done < job.repeats; ++done) {
#pragma unroll
      for (int j = 0; j < chains; ++j) tiles[j].add(left, rights[j]);
    }
#pragma unroll
    for (int j = 0; j < chains; ++j) store_tile(job, column + 8 * j, tiles[j].at);
  }
}

template <Units Kind>
bool has_warp_instructions() {
  if (Kind == Units::f64) return has_f64_matrix_units(add_in_warps<Kind>);
  const int generation = compiled_generation(add_in_warps<Kind>);
  if (Kind == Units::fp8) {
    // From Hopper up to sm_110, the compiler turns it into f16 products, and merges equal ones.
    const int major = device_attribute(cudaDevAttrComputeCapabilityMajor);
    return generation >= 89 && (major == 8 || major >= 12) && CUDART_VERSION >= 12040;
  }
  return generation >= (Kind == Units::f16 ? 75 : 80);
}

}  // namespace paceline::suites

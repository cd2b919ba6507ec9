// NVIDIA's f64 matrix instruction: a warp adds a product of 16 × 8 and 8 × 8 to a tile of sums. The
// layouts are those of mma.m16n8k8 in the PTX manual.
#pragma once

#include "cuda_device.cuh"

namespace paceline::suites {

// A warp stands in 8 groups of 4 members.
__device__ inline int lane_group() {
  return threadIdx.x % 32 / 4;
}
__device__ inline int lane_member() {
  return threadIdx.x % 4;
}

// Rows `group` and `group + 8` at depth `member`, and then both at depth `member + 4`.
template <typename Word>
struct LeftPart {
  Word at[4];
};

// Column `group`, at the same two depths.
template <typename Word>
struct RightPart {
  Word at[2];
};

// One thread's part of the sums: columns `2·member` and the next, in row `group` and then in row
// `group + 8`.
struct F64Tile {
  using Word = double;
  using Left = LeftPart<Word>;
  using Right = RightPart<Word>;

  __device__ void add(const Left& left, const Right& right) {
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+d"(at[0]), "+d"(at[1]), "+d"(at[2]), "+d"(at[3])
        : "d"(left.at[0]), "d"(left.at[1]), "d"(left.at[2]), "d"(left.at[3]), "d"(right.at[0]),
          "d"(right.at[1]));
#elif __CUDA_ARCH__ >= 800
#pragma unroll
    for (int part = 0; part < 4; ++part) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+d"(at[part % 2 * 2]), "+d"(at[part % 2 * 2 + 1])
          : "d"(left.at[part]), "d"(right.at[part / 2]));
    }
#else
    __trap();
#endif
  }

  double at[4] = {};
};

// Whether `kernel` was compiled with the instruction, for a device that gains by it.
template <typename Kernel>
bool has_f64_matrix_units(Kernel kernel) {
  return compiled_generation(kernel) >= 80 &&
         device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 2;
}

}  // namespace paceline::suites

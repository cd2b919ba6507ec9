// The part of C that one CUDA thread keeps in registers, and adds to with NVIDIA's f64 matrix
// instruction, which rounds as multiply-adds do.
#pragma once

#include "../../common/f64_matrix.cuh"

namespace paceline::suites {

// The instruction is given Cᵀ = Bᵀ·Aᵀ, with B's columns and the steps of the depth dealt out in
// pairs. Then neighbouring registers come from neighbours in memory, and each load has 16 bytes.
template <typename Block, int WarpRows, int WarpColumns>
class UnitTile {
  static constexpr int down = WarpRows / 8;
  static constexpr int across = WarpColumns / 16;
  static constexpr int warps_across = Block::columns / WarpColumns;

 public:
  using Real = double;
  using Shape = Block;
  static constexpr int rows = 2 * down;
  static constexpr int columns = 2 * across;
  static constexpr int step = 8;  // of the depth, for each `add`
  static constexpr bool transposes_a = false;
  static_assert(Shape::threads * rows * columns == Shape::rows * Shape::columns);

  // The pairs within each 128 bytes are shuffled, so that a quarter of a warp reads every bank
  // once. Padding would do that too, but a padded copy takes more from the second-level cache, and
  // so more power, which is what limits a large product.
  struct Slice {
    __device__ double* a_at(unsigned row, unsigned k) { return &a[row][k ^ row % 2 * 8]; }
    __device__ double* b_at(unsigned column, unsigned k) { return &b[k][column ^ (k & 6) * 2]; }

    double a[Shape::rows][Shape::depth];
    double b[Shape::depth][Shape::columns];
  };

  struct Factors {
    F64Tile::Right a[down];
    F64Tile::Left b[across];
  };

  __device__ static Factors read(Slice& slice, int k) {
    const int own = 2 * lane_member();
    const double* a = slice.a_at(warp_top() + lane_group(), k + own);
    const double* b = slice.b_at(column(0), own) + k * Shape::columns;
    Factors factors;
#pragma unroll
    for (int j = 0; j < across; ++j) {
      const auto first = pack_at<2>(b + 16 * j);
      const auto second = pack_at<2>(b + 16 * j + Shape::columns);
      factors.b[j] = {first.at[0], first.at[1], second.at[0], second.at[1]};
    }
#pragma unroll
    for (int i = 0; i < down; ++i) {
      const auto pair = pack_at<2>(a + 8 * i * Shape::depth);
      factors.a[i] = {pair.at[0], pair.at[1]};
    }
    return factors;
  }

  __device__ void add(const Factors& factors) {
#pragma unroll
    for (int j = 0; j < across; ++j) {
#pragma unroll
      for (int i = 0; i < down; ++i) tiles_[i][j].add(factors.b[j], factors.a[i]);
    }
  }

  __device__ double sum(int i, int j) const { return tiles_[i / 2][j / 2].at[j % 2 * 2 + i % 2]; }

  // Where the thread's i-th row and j-th column lie in the block's tile.
  __device__ static int row(int i) { return warp_top() + i / 2 * 8 + 2 * lane_member() + i % 2; }
  __device__ static int column(int j) {
    const int warp = threadIdx.x / 32 % warps_across;
    return warp * WarpColumns + j / 2 * 16 + 2 * lane_group() + j % 2;
  }

 private:
  __device__ static int warp_top() { return threadIdx.x / 32 / warps_across * WarpRows; }

  F64Tile tiles_[down][across];
};

}  // namespace paceline::suites

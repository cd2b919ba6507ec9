// The part of C that one CUDA thread keeps in registers, and adds to with plain multiply-adds.
#pragma once

#include "../../common/cuda_device.cuh"

namespace paceline::suites {

// A warp's threads stand in 4 rows of 8, in a zigzag over each two rows. Each holds packs of rows
// and of columns, interleaved with its neighbours', so that the warp reads contiguous shared
// memory.
template <typename Number, typename Block, int Rows, int Columns>
class ThreadTile {
  static constexpr int pack = Pack<Number>::size;
  static constexpr int lanes_down = 4;
  static constexpr int lanes_across = 32 / lanes_down;
  static constexpr int warps_across = Block::columns / (lanes_across * Columns);

 public:
  using Real = Number;
  using Shape = Block;
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int step = 1;  // of the depth, for each `add`
  static constexpr bool transposes_a = true;
  static_assert(Shape::threads * Rows * Columns == Shape::rows * Shape::columns);

  // A is transposed, so that a thread reads its rows in packs. The padding spreads the transposing
  // stores over the banks.
  struct alignas(16) Slice {
    __device__ Real* a_at(int row, int k) { return &a[k][row]; }
    __device__ Real* b_at(int column, int k) { return &b[k][column]; }

    Real a[Shape::depth][Shape::rows + pack];
    Real b[Shape::depth][Shape::columns];
  };

  // One column of A and one row of B.
  struct Factors {
    Pack<Real> a[Rows / pack];
    Pack<Real> b[Columns / pack];
  };

  __device__ static Factors read(const Slice& slice, int k) {
    Factors factors;
#pragma unroll
    for (int i = 0; i < Rows; i += pack) factors.a[i / pack] = pack_at<pack>(&slice.a[k][row(i)]);
#pragma unroll
    for (int j = 0; j < Columns; j += pack)
      factors.b[j / pack] = pack_at<pack>(&slice.b[k][column(j)]);
    return factors;
  }

  // Back and forth, so that each multiply-add shares an operand with the one before.
  __device__ void add(const Factors& factors) {
#pragma unroll
    for (int i = 0; i < Rows; ++i) {
#pragma unroll
      for (int count = 0; count < Columns; ++count) {
        const int j = i % 2 == 0 ? count : Columns - 1 - count;
        sums_[i][j] += factors.a[i / pack].at[i % pack] * factors.b[j / pack].at[j % pack];
      }
    }
  }

  __device__ Real sum(int i, int j) const { return sums_[i][j]; }

  // Where the thread's i-th row and j-th column lie in the block's tile.
  __device__ static int row(int i) {
    const int warp = threadIdx.x / 32 / warps_across;
    const int lane = threadIdx.x % 2 + threadIdx.x % 32 / (2 * lanes_across) * 2;
    return warp * lanes_down * Rows + (i / pack * lanes_down + lane) * pack + i % pack;
  }
  __device__ static int column(int j) {
    const int warp = threadIdx.x / 32 % warps_across;
    const int lane = threadIdx.x / 2 % lanes_across;
    return warp * lanes_across * Columns + (j / pack * lanes_across + lane) * pack + j % pack;
  }

 private:
  Real sums_[Rows][Columns] = {};
};

}  // namespace paceline::suites

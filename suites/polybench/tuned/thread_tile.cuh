// The part of C that one CUDA thread keeps in registers.
#pragma once

#include "product_store.cuh"
#include "slice_loader.cuh"

namespace paceline::suites {

// A warp's threads stand in 4 rows of 8, in a zigzag over each two rows. Each holds packs of rows
// and of columns, interleaved with its neighbours', so that the warp reads contiguous shared
// memory.
template <typename Real, typename Shape>
class ThreadTile {
  static constexpr int pack = Pack<Real>::size;
  static constexpr int lanes_down = 4;
  static constexpr int lanes_across = 32 / lanes_down;
  static constexpr int warps_across = Shape::columns / (lanes_across * Shape::thread_columns);

 public:
  // One column of A and one row of B.
  struct Factors {
    Pack<Real> a[Shape::thread_rows / pack];
    Pack<Real> b[Shape::thread_columns / pack];
  };

  __device__ Factors read(const Slice<Real, Shape>& slice, int k) const {
    Factors factors;
#pragma unroll
    for (int i = 0; i < Shape::thread_rows; i += pack) {
      factors.a[i / pack] = *reinterpret_cast<const Pack<Real>*>(&slice.a[k][row(i)]);
    }
#pragma unroll
    for (int j = 0; j < Shape::thread_columns; j += pack) {
      factors.b[j / pack] = *reinterpret_cast<const Pack<Real>*>(&slice.b[k][column(j)]);
    }
    return factors;
  }

  // Back and forth, so that each multiply-add shares an operand with the one before.
  __device__ void add(const Factors& factors) {
#pragma unroll
    for (int i = 0; i < Shape::thread_rows; ++i) {
#pragma unroll
      for (int step = 0; step < Shape::thread_columns; ++step) {
        const int j = i % 2 == 0 ? step : Shape::thread_columns - 1 - step;
        sums_[i][j] += factors.a[i / pack].at[i % pack] * factors.b[j / pack].at[j % pack];
      }
    }
  }

  template <int Width>
  __device__ void store(const Product<Real>& product, long top, long left) const {
#pragma unroll
    for (int i = 0; i < Shape::thread_rows; ++i) {
#pragma unroll
      for (int j = 0; j < Shape::thread_columns; j += Width) {
        if (top + row(i) >= product.rows || left + column(j) >= product.columns) continue;
        finish_elements<Width>(product, top + row(i), left + column(j), &sums_[i][j]);
      }
    }
  }

 private:
  // Where the thread's i-th row and j-th column lie in the block's tile.
  __device__ static int row(int i) {
    const int warp = threadIdx.x / 32 / warps_across;
    const int lane = threadIdx.x % 2 + threadIdx.x % 32 / (2 * lanes_across) * 2;
    return warp * lanes_down * Shape::thread_rows + (i / pack * lanes_down + lane) * pack +
           i % pack;
  }
  __device__ static int column(int j) {
    const int warp = threadIdx.x / 32 % warps_across;
    const int lane = threadIdx.x / 2 % lanes_across;
    return warp * lanes_across * Shape::thread_columns + (j / pack * lanes_across + lane) * pack +
           j % pack;
  }

  Real sums_[Shape::thread_rows][Shape::thread_columns] = {};
};

}  // namespace paceline::suites

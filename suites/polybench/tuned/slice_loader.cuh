// Brings a block's slices of A and B into shared memory, without passing through registers.
#pragma once

#include "../../common/cuda_async_copy.cuh"
#include "product.hpp"

namespace paceline::suites {

enum class Layout { by_rows, by_columns };

// A is transposed, so that a thread reads its rows in packs. The padding spreads the transposing
// stores over the banks.
template <typename Real, typename Shape>
struct alignas(16) Slice {
  Real a[Shape::depth][Shape::rows + Pack<Real>::size];
  Real b[Shape::depth][Shape::columns];
};

// B moves in packs of `Width`. Past C's edge the last row or column is read again, and what comes
// of it is never stored; past the depth come zeros.
template <typename Real, typename Shape, int Width, Layout A>
class SliceLoader {
 public:
  __device__ SliceLoader(const Product<Real>& product, long top, long left)
      : a_step_(by_rows ? 1 : product.rows),
        row_length_(product.row_length),
        depth_left_(static_cast<int>(product.depth)) {
#pragma unroll
    for (int i = 0; i < a_copies; ++i) {
      const long row = min(top + a_row(i), product.rows - 1);
      a_[i] = product.a + row * (by_rows ? product.depth : 1) + a_depth() * a_step_;
    }
    b_ = product.b + b_depth(0) * row_length_ + min(left + b_column(), product.columns - Width);
  }

  __device__ void start_next(Slice<Real, Shape>& slice) {
#pragma unroll
    for (int i = 0; i < a_copies; ++i) {
#pragma unroll
      for (int k = 0; k < Shape::depth; k += a_run) {
        start_copy(&slice.a[a_depth() + k][a_row(i)], a_[i] + k * a_step_,
                   a_depth() + k < depth_left_);
      }
      a_[i] += Shape::depth * a_step_;
    }
#pragma unroll
    for (int i = 0; i < Shape::depth / b_rows; ++i) {
      start_copy(reinterpret_cast<Piece*>(&slice.b[b_depth(i)][b_column()]),
                 reinterpret_cast<const Piece*>(b_), b_depth(i) < depth_left_);
      b_ += b_rows * row_length_;
    }
    depth_left_ -= Shape::depth;
    close_copy_group();
  }

 private:
  using Piece = Pack<Real, Width>;
  static constexpr bool by_rows = A == Layout::by_rows;
  static constexpr int a_run = 8;  // threads that read along one row of A
  static constexpr int a_rows = Shape::threads / a_run;
  static constexpr int a_copies = Shape::rows / a_rows;
  static constexpr int b_run = Shape::columns / Width;
  static constexpr int b_rows = Shape::threads / b_run;
  static_assert(Shape::rows % a_rows == 0 && Shape::depth % a_run == 0);
  static_assert(Shape::threads % b_run == 0 && Shape::depth % b_rows == 0);

  // Neighbouring threads read neighbouring elements, in either layout.
  __device__ static int a_row(int copy) {
    return (by_rows ? threadIdx.x / a_run : threadIdx.x % a_rows) + copy * a_rows;
  }
  __device__ static int a_depth() { return by_rows ? threadIdx.x % a_run : threadIdx.x / a_rows; }
  __device__ static int b_depth(int copy) { return threadIdx.x / b_run + copy * b_rows; }
  __device__ static int b_column() { return threadIdx.x % b_run * Width; }

  const Real* a_[a_copies];
  const Real* b_;
  long a_step_;
  long row_length_;
  int depth_left_;
};

}  // namespace paceline::suites

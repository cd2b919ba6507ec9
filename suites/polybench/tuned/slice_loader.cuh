// Brings a block's slices of A and B into shared memory, without passing through registers.
#pragma once

#include "../../common/cuda_device.cuh"
#include "product.hpp"

namespace paceline::suites {

// Starts to copy one value, or to write zeros without reading. Before sm_80 it finishes at once.
template <typename Value>
__device__ void start_copy(Value* shared, const Value* global, bool is_inside) {
#if __CUDA_ARCH__ >= 800
  const auto to = static_cast<unsigned>(__cvta_generic_to_shared(shared));
  const unsigned bytes = is_inside ? sizeof(Value) : 0;
  if constexpr (sizeof(Value) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(global),
                 "r"(bytes));
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(to), "l"(global),
                 "n"(sizeof(Value)), "r"(bytes));
  }
#else
  *shared = is_inside ? *global : Value{};
#endif
}

__device__ inline void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;");
#endif
}

// Returns when the whole block has finished all but the newest `Pending` groups.
template <int Pending>
__device__ void await_copy_groups() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
  __syncthreads();
}

// A is transposed, so that a thread reads its rows in packs. The padding spreads the transposing
// stores over the banks.
template <typename Real, typename Shape>
struct alignas(16) Slice {
  Real a[Shape::depth][Shape::rows + Pack<Real>::size];
  Real b[Shape::depth][Shape::columns];
};

// B moves in packs of `Width`. Past C's edge the last row or column is read again, and what comes
// of it is never stored; past the depth come zeros.
template <typename Real, typename Shape, int Width>
class SliceLoader {
 public:
  __device__ SliceLoader(const Product<Real>& product, long top, long left)
      : row_length_(product.row_length), depth_left_(static_cast<int>(product.depth)) {
#pragma unroll
    for (int i = 0; i < a_copies; ++i) {
      a_[i] = product.a + min(top + a_row(i), product.rows - 1) * product.depth + a_depth();
    }
    b_ = product.b + b_depth(0) * row_length_ + min(left + b_column(), product.columns - Width);
  }

  __device__ void start_next(Slice<Real, Shape>& slice) {
#pragma unroll
    for (int i = 0; i < a_copies; ++i) {
#pragma unroll
      for (int k = 0; k < Shape::depth; k += a_run) {
        start_copy(&slice.a[a_depth() + k][a_row(i)], a_[i] + k, a_depth() + k < depth_left_);
      }
      a_[i] += Shape::depth;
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
  static constexpr int a_run = 8;  // neighbouring threads that read along one row of A
  static constexpr int a_rows = Shape::threads / a_run;
  static constexpr int a_copies = Shape::rows / a_rows;
  static constexpr int b_run = Shape::columns / Width;
  static constexpr int b_rows = Shape::threads / b_run;
  static_assert(Shape::rows % a_rows == 0 && Shape::depth % a_run == 0);
  static_assert(Shape::threads % b_run == 0 && Shape::depth % b_rows == 0);

  __device__ static int a_row(int copy) { return threadIdx.x / a_run + copy * a_rows; }
  __device__ static int a_depth() { return threadIdx.x % a_run; }
  __device__ static int b_depth(int copy) { return threadIdx.x / b_run + copy * b_rows; }
  __device__ static int b_column() { return threadIdx.x % b_run * Width; }

  const Real* a_[a_copies];
  const Real* b_;
  long row_length_;
  int depth_left_;
};

}  // namespace paceline::suites

// Brings a block's slices of A and B into shared memory, without passing through registers.
//
// A reader has `Side` rows of A, or columns of B, and takes `Depth` steps along them for each
// slice. Past the end of the depth come zeros. What comes past C's edge is never stored.
#pragma once

#include <type_traits>

#include "../../common/cuda_async_copy.cuh"
#include "product.hpp"

namespace paceline::suites {

// A or B. The side is A's rows, or B's columns.
template <typename Real>
struct Operand {
  const Real* first;
  long pitch;
  long side;
  long block_start;  // along the side
};

// For an operand whose neighbours in memory are steps of the depth. Eight threads share a row.
template <typename Real, int Side, int Depth, int Threads, int Width>
class DepthwiseReader {
 public:
  __device__ explicit DepthwiseReader(const Operand<Real>& from)
      : next_(from.first + (from.block_start + own_row()) * from.pitch + own_step()),
        pitch_(from.pitch),
        rows_inside_(min(from.side - from.block_start, long{Side}) - own_row()) {}

  // `place(at, step)` is an element's address in shared memory.
  template <typename Place>
  __device__ void start_next(int steps_left, Place place) {
    const Real* source = next_;
#pragma unroll
    for (int row = 0; row < Side; row += rows_at_once, source += rows_at_once * pitch_) {
#pragma unroll
      for (int k = 0; k < Depth; k += run * Width) {
        const int rows = own_step() + k < steps_left ? rows_inside_ : 0;
        start_copy(&pack_at<Width>(place(own_row() + row, own_step() + k)),
                   &pack_at<Width>(source + k), row < rows);
      }
    }
    next_ += Depth;
  }

 private:
  static constexpr int run = Depth / Width < 8 ? Depth / Width : 8;
  static constexpr int rows_at_once = Threads / run;
  static_assert(Side % rows_at_once == 0 && Depth % (run * Width) == 0);

  __device__ static unsigned own_row() { return threadIdx.x / run; }
  __device__ static int own_step() { return threadIdx.x % run * Width; }

  const Real* next_;
  long pitch_;
  int rows_inside_;
};

// The same for an operand whose neighbours in memory lie along the side.
template <typename Real, int Side, int Depth, int Threads, int Width>
class SidewaysReader {
 public:
  __device__ explicit SidewaysReader(const Operand<Real>& from)
      : next_(from.first + own_step() * from.pitch +
              min(from.block_start + own_place(), from.side - Width)),
        pitch_(from.pitch) {}

  template <typename Place>
  __device__ void start_next(int steps_left, Place place) {
#pragma unroll
    for (int k = 0; k < Depth; k += steps_at_once, next_ += steps_at_once * pitch_) {
      start_copy(&pack_at<Width>(place(own_place(), own_step() + k)), &pack_at<Width>(next_),
                 k < steps_left - own_step());
    }
  }

 private:
  static constexpr int run = Side / Width;
  static constexpr int steps_at_once = Threads / run;
  static_assert(Threads % run == 0 && Depth % steps_at_once == 0);

  __device__ static int own_place() { return threadIdx.x % run * Width; }
  __device__ static int own_step() { return threadIdx.x / run; }

  const Real* next_;
  long pitch_;
};

enum class Layout { by_rows, by_columns };

// Copies move in packs of `Width`, unless they transpose.
template <typename Tile, int Width, Layout A>
class SliceLoader {
  using Real = typename Tile::Real;
  using Shape = typename Tile::Shape;
  static constexpr bool by_rows = A == Layout::by_rows;

 public:
  __device__ SliceLoader(const Product<Real>& product, long top, long left)
      : a_({product.a, by_rows ? product.depth : product.rows, product.rows, top}),
        b_({product.b, product.row_length, product.columns, left}),
        steps_left_(static_cast<int>(product.depth)) {}

  __device__ void start_next(typename Tile::Slice& slice) {
    a_.start_next(steps_left_, [&](int row, int k) { return slice.a_at(row, k); });
    b_.start_next(steps_left_, [&](int column, int k) { return slice.b_at(column, k); });
    steps_left_ -= Shape::depth;
    close_copy_group();
  }

 private:
  std::conditional_t<by_rows,
                     DepthwiseReader<Real, Shape::rows, Shape::depth, Shape::threads,
                                     Tile::transposes_a ? 1 : Width>,
                     SidewaysReader<Real, Shape::rows, Shape::depth, Shape::threads, Width>>
      a_;
  SidewaysReader<Real, Shape::columns, Shape::depth, Shape::threads, Width> b_;
  int steps_left_;
};

}  // namespace paceline::suites

// The MatMul kernel's launch in CUDA C++, in the type's full precision. A block computes one tile
// of C, while the next slices of A and B are on their way.
#pragma once

#include <paceline/variant.hpp>
#include <type_traits>

#include "matmul_f64_units.cuh"
#include "thread_tile.cuh"

namespace paceline::suites {

// `Blocks` are to fit on a multiprocessor at once, which limits the registers of each thread.
template <int Rows, int Columns, int Depth, int ThreadRows, int ThreadColumns, int Stages,
          int Blocks>
struct TileShape {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int thread_rows = ThreadRows;
  static constexpr int thread_columns = ThreadColumns;
  static constexpr int threads = Rows / ThreadRows * (Columns / ThreadColumns);
  static constexpr int stages = Stages;
  static constexpr int blocks = Blocks;
};

template <typename Real, typename Shape, int Width, Layout A>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    multiply_tiles(Product<Real> product, unsigned tiles_across) {
  __shared__ Slice<Real, Shape> slices[Shape::stages];
  const long top = blockIdx.x / tiles_across * long{Shape::rows};
  const long left = blockIdx.x % tiles_across * long{Shape::columns};
  SliceLoader<Real, Shape, Width, A> loader(product, top, left);
  ThreadTile<Real, Shape> tile;

#pragma unroll
  for (int stage = 0; stage + 1 < Shape::stages; ++stage) loader.start_next(slices[stage]);
  await_copy_groups<Shape::stages - 2>();

  // Factors are read one step before their use, across the end of a slice too.
  auto factors = tile.read(slices[0], 0);
  int current = 0;
  int spent = Shape::stages - 1;
  for (int depth_left = static_cast<int>(product.depth); depth_left > 0;
       depth_left -= Shape::depth) {
#pragma unroll
    for (int k = 1; k <= Shape::depth; ++k) {
      if (k == Shape::depth) {
        await_copy_groups<Shape::stages - 2>();
        spent = current;
        current = current + 1 == Shape::stages ? 0 : current + 1;
      }
      const auto next = tile.read(slices[current], k % Shape::depth);
      if (k == 1) loader.start_next(slices[spent]);
      tile.add(factors);
      factors = next;
    }
  }
  tile.template store<Width>(product, top, left);
}

template <typename Shape, Layout A, typename Real>
void launch_tiles(const Product<Real>& product) {
  const long across = divide_up(product.columns, Shape::columns);
  const long tiles = divide_up(product.rows, Shape::rows) * across;
  // Rows of B and C move in whole packs only if each row starts on one.
  constexpr int pack = Pack<Real>::size;
  const auto kernel = product.row_length % pack == 0 ? multiply_tiles<Real, Shape, pack, A>
                                                     : multiply_tiles<Real, Shape, 1, A>;
  kernel<<<tiles, Shape::threads, 0, stream()>>>(product, across);
}

template <typename Real>
using LargeTile =
    std::conditional_t<std::is_same_v<Real, float>, TileShape<128, 128, 8, 8, 8, 4, 2>,
                       TileShape<128, 64, 8, 8, 4, 3, 1>>;
using SmallTile = TileShape<64, 64, 8, 8, 4, 4, 2>;

template <Layout A, typename Real>
void multiply_and_add(const Product<Real>& product) {
  using Large = LargeTile<Real>;
  const long large_tiles =
      divide_up(product.rows, Large::rows) * divide_up(product.columns, Large::columns);
  if (large_tiles >= multiprocessors()) {
    launch_tiles<Large, A>(product);
  } else {
    launch_tiles<SmallTile, A>(product);
  }
}

template <typename Real>
void cuda_matmul(long rows, long columns, long row_length, long depth, Real alpha, const Real* a,
                 const Real* b, Real beta, Real* c) {
  const Product<Real> product{rows, columns, row_length, depth, alpha, a, b, beta, c};
  if constexpr (std::is_same_v<Real, double>) {
    if (can_use_f64_units()) return multiply_on_f64_units(product);
  }
  multiply_and_add<Layout::by_rows>(product);
}

}  // namespace paceline::suites

// The kernel of the matrix product. A block computes one tile of C, while the next slices of A and
// B are on their way. `Tile` is a thread's part of it, and does the arithmetic.
#pragma once

#include <paceline/variant.hpp>

#include "product_store.cuh"
#include "slice_loader.cuh"

namespace paceline::suites {

// `Blocks` are to fit on a multiprocessor at once, which limits the registers of each thread.
template <int Rows, int Columns, int Depth, int Threads, int Stages, int Blocks>
struct BlockShape {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int threads = Threads;
  static constexpr int stages = Stages;
  static constexpr int blocks = Blocks;
};

template <typename Tile, int Width, Layout A>
__global__ void __launch_bounds__(Tile::Shape::threads, Tile::Shape::blocks)
    multiply_tiles(Product<typename Tile::Real> product, unsigned down, unsigned across) {
  using Shape = typename Tile::Shape;
  extern __shared__ __align__(128) double2 slice_memory[];
  auto* slices = reinterpret_cast<typename Tile::Slice*>(slice_memory);

  // Tiles go by columns within a band of rows, so that those which run together share A and B.
  constexpr unsigned band = 8;
  const unsigned band_top = blockIdx.x / (band * across) * band;
  const unsigned height = min(band, down - band_top);
  const unsigned in_band = blockIdx.x - band_top * across;
  const long top = (band_top + in_band % height) * long{Shape::rows};
  const long left = in_band / height * long{Shape::columns};

  SliceLoader<Tile, Width, A> loader(product, top, left);
#pragma unroll
  for (int stage = 0; stage + 1 < Shape::stages; ++stage) loader.start_next(slices[stage]);
  await_copy_groups<Shape::stages - 2>();

  // Factors are read one step before their use, across the end of a slice too.
  Tile tile;
  auto factors = Tile::read(slices[0], 0);
  int current = 0;
  int spent = Shape::stages - 1;
#pragma unroll 1
  for (int count = divide_up(product.depth, Shape::depth); count > 0; --count) {
#pragma unroll
    for (int k = Tile::step; k <= Shape::depth; k += Tile::step) {
      if (k == Shape::depth) {
        await_copy_groups<Shape::stages - 2>();
        spent = current;
        current = current + 1 == Shape::stages ? 0 : current + 1;
      }
      const auto next = Tile::read(slices[current], k % Shape::depth);
      tile.add(factors);
      if (k == Tile::step) loader.start_next(slices[spent]);
      factors = next;
    }
  }
  finish_tile<Width>(tile, product, top, left);
}

template <typename Tile, typename Real>
long tile_count(const Product<Real>& product) {
  return divide_up(product.rows, Tile::Shape::rows) *
         divide_up(product.columns, Tile::Shape::columns);
}

template <typename Tile, int Width, Layout A, typename Real>
void launch_with_width(const Product<Real>& product) {
  using Shape = typename Tile::Shape;
  constexpr int bytes = Shape::stages * sizeof(typename Tile::Slice);
  static const auto kernel = with_shared_bytes(multiply_tiles<Tile, Width, A>, bytes);
  kernel<<<tile_count<Tile>(product), Shape::threads, bytes, stream()>>>(
      product, divide_up(product.rows, Shape::rows), divide_up(product.columns, Shape::columns));
}

// Rows move in whole packs only if each starts on one.
template <typename Tile, Layout A, typename Real>
void launch_tiles(const Product<Real>& product) {
  constexpr int pack = Pack<Real>::size;
  const bool a_is_packed = A == Layout::by_rows ? Tile::transposes_a || product.depth % pack == 0
                                                : product.rows % pack == 0;
  if (a_is_packed && product.row_length % pack == 0) {
    launch_with_width<Tile, pack, A>(product);
  } else {
    launch_with_width<Tile, 1, A>(product);
  }
}

}  // namespace paceline::suites

// The MatMul kernel's launch in CUDA C++, in the type's full precision: which tiles suit a product.
#pragma once

#include <algorithm>
#include <type_traits>

#include "block_product.cuh"
#include "thread_tile.cuh"
#include "unit_tile.cuh"

namespace paceline::suites {

using LargeF32Tile = ThreadTile<float, BlockShape<64, 256, 16, 256, 3, 2>, 8, 8>;
using MediumF32Tile = ThreadTile<float, BlockShape<64, 128, 16, 128, 3, 4>, 8, 8>;
using SmallF32Tile = ThreadTile<float, BlockShape<64, 64, 8, 128, 4, 2>, 8, 4>;
using LargeUnitTile = UnitTile<BlockShape<128, 128, 16, 256, 4, 1>, 32, 64>;
using SmallUnitTile = UnitTile<BlockShape<64, 64, 16, 128, 3, 3>, 32, 32>;

// For a device without f64 matrix units, which waits for its arithmetic whatever the tile.
using PlainF64Tile = ThreadTile<double, BlockShape<64, 64, 8, 128, 4, 2>, 8, 4>;

// In proportion to the time of the multiprocessor that gets most tiles. `speed` is the tile's rate
// on a large product, as a share of the best tile's.
template <typename Tile, typename Real>
double cost(const Product<Real>& product, double speed) {
  const long rounds = divide_up(tile_count<Tile>(product), multiprocessors());
  return rounds * Tile::Shape::rows * Tile::Shape::columns / speed;
}

template <Layout A>
void multiply_f32(const Product<float>& product) {
  const double large = cost<LargeF32Tile>(product, 1);
  const double medium = cost<MediumF32Tile>(product, 0.98);
  const double small = cost<SmallF32Tile>(product, 0.85);
  if (large <= std::min(medium, small)) {
    launch_tiles<LargeF32Tile, A>(product);
  } else if (medium <= small) {
    launch_tiles<MediumF32Tile, A>(product);
  } else {
    launch_tiles<SmallF32Tile, A>(product);
  }
}

inline void multiply_f64(const Product<double>& product) {
  constexpr Layout layout = Layout::by_rows;
  static const bool has_units = has_f64_matrix_units(multiply_tiles<SmallUnitTile, 2, layout>);
  if (!has_units) {
    launch_tiles<PlainF64Tile, layout>(product);
  } else if (cost<LargeUnitTile>(product, 1) <= cost<SmallUnitTile>(product, 0.92)) {
    launch_tiles<LargeUnitTile, layout>(product);
  } else {
    launch_tiles<SmallUnitTile, layout>(product);
  }
}

template <typename Real>
void cuda_matmul(long rows, long columns, long row_length, long depth, Real alpha, const Real* a,
                 const Real* b, Real beta, Real* c) {
  const Product<Real> product{rows, columns, row_length, depth, alpha, a, b, beta, c};
  if constexpr (std::is_same_v<Real, float>) {
    multiply_f32<Layout::by_rows>(product);
  } else {
    multiply_f64(product);
  }
}

}  // namespace paceline::suites

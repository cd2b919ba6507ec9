// The last step of a matrix product in CUDA: C = alpha·sums + beta·C.
#pragma once

#include "../../common/cuda_device.cuh"
#include "product.hpp"

namespace paceline::suites {

// For a thread's sums, in pieces of `Width` along a row. Many pieces are read before any is
// written, since the compiler moves no load past a store, and each would wait for memory by itself.
template <int Width, typename Tile, typename Real>
__device__ void finish_tile(const Tile& tile, const Product<Real>& product, long top, long left) {
  constexpr int across = Tile::columns / Width;
  constexpr int batch = 8;
  static_assert(Tile::rows * across % batch == 0);
  const int rows = min(product.rows - top, 1L << 30);
  const int columns = min(product.columns - left, 1L << 30);
  Real* corner = product.c + top * product.row_length + left;
  const auto row = [](int piece) { return Tile::row(piece / across); };
  const auto column = [](int piece) { return Tile::column(piece % across * Width); };
  const auto is_inside = [&](int piece) { return row(piece) < rows && column(piece) < columns; };
  const auto place = [&](int piece) {
    return &pack_at<Width>(corner + row(piece) * product.row_length + column(piece));
  };
#pragma unroll
  for (int first = 0; first < Tile::rows * across; first += batch) {
    Pack<Real, Width> values[batch] = {};
#pragma unroll
    for (int piece = first; piece < first + batch; ++piece) {
      if (product.beta != 0 && is_inside(piece)) values[piece - first] = *place(piece);
    }
#pragma unroll
    for (int piece = first; piece < first + batch; ++piece) {
      auto& value = values[piece - first];
#pragma unroll
      for (int lane = 0; lane < Width; ++lane) {
        const Real sum = tile.sum(piece / across, piece % across * Width + lane);
        value.at[lane] = product.alpha * sum + product.beta * value.at[lane];
      }
      if (is_inside(piece)) *place(piece) = value;
    }
  }
}

}  // namespace paceline::suites

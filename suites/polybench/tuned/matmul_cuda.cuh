// The MatMul kernel's launch in CUDA C++, with ordinary multiply-adds in the type's full precision.
// A block computes one tile of C, while the next slices of A and B are on their way.
#pragma once

#include <paceline/variant.hpp>
#include <type_traits>

#include "thread_tile.cuh"

namespace paceline::suites {

template <int Rows, int Columns, int Depth, int ThreadRows, int ThreadColumns, int Stages, int Blocks, int Order = 0, int Z = 1, int Down = 4>
struct TileShape {
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  static constexpr int depth = Depth;
  static constexpr int thread_rows = ThreadRows;
  static constexpr int thread_columns = ThreadColumns;
  static constexpr int threads = Rows / ThreadRows * (Columns / ThreadColumns);
  static constexpr int stages = Stages;
  static constexpr int blocks = Blocks, order = Order, zorder = Z, lanes_down = Down;
};

template <typename Real, typename Shape, int Width>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    multiply_tiles(Product<Real> product, unsigned tiles_across) {
  extern __shared__ float4 raw[];
  auto* slices = reinterpret_cast<Slice<Real, Shape>*>(raw);
  const long top = blockIdx.x / tiles_across * long{Shape::rows};
  const long left = blockIdx.x % tiles_across * long{Shape::columns};
  SliceLoader<Real, Shape, Width> loader(product, top, left);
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

template <typename Shape, int Width, typename Real>
void launch_tiles(const Product<Real>& product) {
  const long across = divide_up(product.columns, Shape::columns);
  const long tiles = divide_up(product.rows, Shape::rows) * across;
  constexpr int bytes = sizeof(Slice<Real, Shape>) * Shape::stages;
  static auto once = cudaFuncSetAttribute(multiply_tiles<Real, Shape, Width>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  multiply_tiles<Real, Shape, Width><<<tiles, Shape::threads, bytes, stream()>>>(product, across);
}

}  // namespace paceline::suites

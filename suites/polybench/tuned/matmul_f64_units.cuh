// The f64 matrix product through NVIDIA's matrix instructions, which round as multiply-adds do.
#pragma once

#include <paceline/variant.hpp>

#include "../../common/cuda_async_copy.cuh"
#include "../../common/f64_matrix.cuh"
#include "product_store.cuh"

namespace paceline::suites {

// A block computes Side × Side of C. Each warp holds Down × Across tiles of 16 × 8.
template <int Side, int Down, int Across, int Depth, int Stages, int Blocks>
struct UnitShape {
  static constexpr int side = Side;
  static constexpr int down = Down;
  static constexpr int across = Across;
  static constexpr int depth = Depth;
  static constexpr int stages = Stages;
  static constexpr int blocks = Blocks;
  static constexpr int warps_across = Side / (8 * Across);
  static constexpr int threads = 32 * warps_across * (Side / (16 * Down));

  // With four spare elements in each row, half a warp reads every bank once.
  static constexpr int a_pitch = Depth + 4;
  static constexpr int b_pitch = Side + 4;
  struct Slice {
    double a[Side * a_pitch];
    double b[Depth * b_pitch];
  };
};

// What is left of a row-major matrix, below and to the right of `corner`.
struct Remainder {
  const double* corner;
  long pitch;
  long rows;
  long columns;
};

// Rows × Columns of it, with zeros past its edges.
template <int Rows, int Columns, int Threads, int Width>
__device__ void start_rectangle(double* shared, int shared_pitch, const Remainder& from) {
  constexpr int run = Columns / Width;
  constexpr int step = Threads / run;
  static_assert(Threads % run == 0 && Rows % step == 0);
  const int top = threadIdx.x / run;
  const int column = threadIdx.x % run * Width;
  const int rows_inside = column < from.columns ? min(from.rows, long{Rows}) - top : 0;
  const double* source = from.corner + top * from.pitch + column;
#pragma unroll
  for (int row = 0; row < Rows; row += step, source += step * from.pitch) {
    start_copy(&pack_at<Width>(shared + (top + row) * shared_pitch + column),
               &pack_at<Width>(source), row < rows_inside);
  }
}

// The part of C that one warp keeps in registers.
template <typename Shape>
class WarpTiles {
 public:
  __device__ void add(const typename Shape::Slice& slice, int k) {
    F64Tile::Right rights[Shape::across];
#pragma unroll
    for (int j = 0; j < Shape::across; ++j)
      rights[j] = F64Tile::read_right(slice.b + k * Shape::b_pitch + column(j), Shape::b_pitch);
#pragma unroll
    for (int i = 0; i < Shape::down; ++i) {
      const auto left = F64Tile::read_left(slice.a + row(i) * Shape::a_pitch + k, Shape::a_pitch);
#pragma unroll
      for (int j = 0; j < Shape::across; ++j) tiles_[i][j].add(left, rights[j]);
    }
  }

  template <int Width>
  __device__ void store(const Product<double>& product, long top, long left) const {
#pragma unroll
    for (int i = 0; i < Shape::down; ++i) {
#pragma unroll
      for (int j = 0; j < Shape::across; ++j)
        store_tile<Width>(tiles_[i][j], product, top + row(i), left + column(j));
    }
  }

 private:
  __device__ static int row(int i) {
    return (threadIdx.x / 32 / Shape::warps_across * Shape::down + i) * 16;
  }
  __device__ static int column(int j) {
    return (threadIdx.x / 32 % Shape::warps_across * Shape::across + j) * 8;
  }

  template <int Width>
  __device__ static void store_tile(const F64Tile& tile, const Product<double>& product, long top,
                                    long left) {
#pragma unroll
    for (int held = 0; held < F64Tile::held; held += Width) {
      const long i = top + F64Tile::row(held);
      const long j = left + F64Tile::column(held);
      if (i < product.rows && j < product.columns)
        finish_elements<Width>(product, i, j, &tile.at[held]);
    }
  }

  F64Tile tiles_[Shape::down][Shape::across];
};

template <typename Shape, int Width>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks)
    multiply_unit_tiles(Product<double> product, unsigned tiles_across) {
  extern __shared__ double2 unit_memory[];
  auto* slices = reinterpret_cast<typename Shape::Slice*>(unit_memory);
  const long top = blockIdx.x / tiles_across * long{Shape::side};
  const long left = blockIdx.x % tiles_across * long{Shape::side};
  const auto start_slice = [&](int number) {
    const long k = long{number} * Shape::depth;
    auto& slice = slices[number % Shape::stages];
    start_rectangle<Shape::side, Shape::depth, Shape::threads, Width>(
        slice.a, Shape::a_pitch,
        {product.a + top * product.depth + k, product.depth, product.rows - top,
         product.depth - k});
    start_rectangle<Shape::depth, Shape::side, Shape::threads, Width>(
        slice.b, Shape::b_pitch,
        {product.b + k * product.row_length + left, product.row_length, product.depth - k,
         product.columns - left});
    close_copy_group();
  };

  WarpTiles<Shape> tiles;
  for (int number = 0; number + 1 < Shape::stages; ++number) start_slice(number);
  const int count = static_cast<int>(divide_up(product.depth, Shape::depth));
  for (int number = 0; number < count; ++number) {
    await_copy_groups<Shape::stages - 2>();
#pragma unroll
    for (int k = 0; k < Shape::depth; k += 8) {
      tiles.add(slices[number % Shape::stages], k);
      if (k == 0) start_slice(number + Shape::stages - 1);  // once the units have work
    }
  }
  tiles.template store<Width>(product, top, left);
}

template <typename Shape>
void launch_unit_tiles(const Product<double>& product) {
  constexpr int bytes = Shape::stages * sizeof(typename Shape::Slice);
  static const auto in_pairs = with_shared_bytes(multiply_unit_tiles<Shape, 2>, bytes);
  static const auto singly = with_shared_bytes(multiply_unit_tiles<Shape, 1>, bytes);
  const auto kernel = product.row_length % 2 == 0 && product.depth % 2 == 0 ? in_pairs : singly;
  const long across = divide_up(product.columns, Shape::side);
  const long tiles = divide_up(product.rows, Shape::side) * across;
  kernel<<<tiles, Shape::threads, bytes, stream()>>>(product, across);
}

using LargeUnitTile = UnitShape<128, 4, 4, 16, 4, 1>;
using SmallUnitTile = UnitShape<64, 2, 4, 16, 3, 3>;

inline bool can_use_f64_units() {
  static const bool can = has_f64_matrix_units(multiply_unit_tiles<SmallUnitTile, 2>);
  return can;
}

inline void multiply_on_f64_units(const Product<double>& product) {
  constexpr long side = LargeUnitTile::side;
  if (divide_up(product.rows, side) * divide_up(product.columns, side) >= 4 * multiprocessors()) {
    launch_unit_tiles<LargeUnitTile>(product);
  } else {
    launch_unit_tiles<SmallUnitTile>(product);
  }
}

}  // namespace paceline::suites

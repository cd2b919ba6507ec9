// Peak f64 arithmetic of NVIDIA's matrix instructions: each warp adds one product again and again.
#include <paceline/paceline.hpp>

constexpr long tile_rows = 16;
constexpr long tile_side = 8;  // columns, and depth
constexpr long warps = 16 << 10;
constexpr int repeats = 1024;

#ifdef __CUDACC__
#include "../common/f64_matrix.cuh"

using paceline::suites::F64Tile;

// The sums are independent, so that their instructions overlap. They start apart, so that no
// compiler can take one for another.
__global__ void add_products(const double* a, const double* b, double* c) {
  constexpr int chains = 8;
  const long warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  const F64Tile::Left left = F64Tile::read_left(a + warp * tile_rows * tile_side, tile_side);
  const F64Tile::Right right = F64Tile::read_right(b, tile_side);
  F64Tile sums[chains];
#pragma unroll
  for (int chain = 0; chain < chains; ++chain) sums[chain].at[0] = chain * left.at[0];
#pragma unroll 2
  for (int done = 0; done < repeats; done += chains) {
#pragma unroll
    for (F64Tile& sum : sums) sum.add(left, right);
  }
#pragma unroll
  for (int i = 0; i < F64Tile::held; ++i) {
    double total = i == 0 ? -chains * (chains - 1) / 2 * left.at[0] : 0;
#pragma unroll
    for (const F64Tile& sum : sums) total += sum.at[i];
    c[(warp * tile_rows + F64Tile::row(i)) * tile_side + F64Tile::column(i)] = total;
  }
}

inline bool has_instructions() {
  return paceline::suites::has_f64_matrix_units(add_products);
}

inline void multiply(const double* a, const double* b, double* c) {
  add_products<<<warps / 4, 4 * 32, 0, paceline::stream()>>>(a, b, c);
}
#else
// This build only describes the benchmark.
inline bool has_instructions() {
  return false;
}
inline void multiply(const double* /*a*/, const double* /*b*/, double* /*c*/) {}
#endif

void matrix(paceline::Case& c) {
  if (!has_instructions()) paceline::Case::skip("the device has no fast f64 matrix instructions");
  auto a = c.input<double>("A", warps * tile_rows * tile_side);
  auto b = c.input<double>("B", tile_side * tile_side);
  // Repeated terms round alike, so the error grows with their number, not with its root.
  auto sums = c.output<double>("C", a.size()).terms(repeats * repeats);
  c.flops(2 * a.size() * tile_side * repeats);
  c.reference([&] {
    for (long at = 0; at < sums.size(); ++at) {
      const long row = at / tile_side;
      for (long k = 0; k < tile_side; ++k)
        sums.expected(at) += repeats * a[row * tile_side + k] * b[k * tile_side + at % tile_side];
    }
  });
  const auto launch = paceline::replaceable("AddProducts", multiply);
  c.run([&] { launch(a.on_device(), b.on_device(), sums.on_device()); });
}

PACELINE_BENCHMARK(matrix).about("f64 matrix instructions on registers").backends({"cuda"});

// One thread's matrix product in Highway. This file is compiled once for each instruction set.
//
// The blocking follows Goto and van de Geijn (2008): a packed block of B stays in the second cache,
// a strip of A in the first, and a tile of C in registers.
#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <hwy/highway.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "product.hpp"

HWY_BEFORE_NAMESPACE();
namespace paceline::suites::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A tile, one row of B and one element of A must fit the 16 or 32 vector registers.
constexpr long tile_rows = 6;
constexpr long tile_vectors = HWY_ARCH_ARM_A64 || HWY_MAX_BYTES == 64 ? 4 : 2;
constexpr long most_depth = 256;

template <typename Real>
constexpr long lanes = hn::MaxLanes(hn::ScalableTag<Real>{});
template <typename Real>
constexpr long line_length = 64 / sizeof(Real);
template <typename Real>
constexpr long tile_columns = tile_vectors * lanes<Real>;

// A strip's rows are a cache line more than a power of two apart, to fall into different sets.
template <typename Real>
constexpr long strip_pitch = most_depth + line_length<Real>;

// c = alpha·sums + beta·c, for the first `count` lanes.
template <typename Real, typename Vector>
HWY_INLINE void update(Vector sums, Real alpha, Real beta, long count, Real* c) {
  const hn::ScalableTag<Real> tag;
  Vector result = hn::Mul(hn::Set(tag, alpha), sums);
  if (HWY_LIKELY(count >= lanes<Real>)) {
    if (beta != 0) result = hn::MulAdd(hn::Set(tag, beta), hn::LoadU(tag, c), result);
    hn::StoreU(result, tag, c);
    return;
  }
  std::array<Real, lanes<Real>> spilled;
  hn::StoreU(result, tag, spilled.data());
  HWY_UNROLL(1)
  for (long j = 0; j < count; ++j) c[j] = spilled[j] + (beta == 0 ? 0 : beta * c[j]);
}

// Some columns of A's next strip, for a tile to fetch while it computes.
template <typename Real>
struct ComingPiece {
  const Real* first = nullptr;
  long pitch = 0;
  long columns = 0;
};

template <long Vectors, typename Real>
HWY_INLINE void fetch_row(const Product<Real>& tile, const ComingPiece<Real>& coming, long i) {
  const Real* row = tile.c + i * tile.row_length;
  for (long j = 0; j < Vectors * lanes<Real>; j += line_length<Real>) hwy::Prefetch(row + j);
  hwy::Prefetch(row + tile.columns - 1);
  for (long k = 0; k < coming.columns; k += line_length<Real>) {
    __builtin_prefetch(coming.first + i * coming.pitch + k, 0, 2);
  }
}

// Here `a` is a packed strip and `b` a packed panel. A narrow tile takes fewer vectors.
template <long Vectors, typename Real>
HWY_NOINLINE void multiply_tile(const Product<Real>& tile, const ComingPiece<Real>& coming) {
  if constexpr (Vectors > 1) {
    if (tile.columns <= (Vectors - 1) * lanes<Real>)
      return multiply_tile<Vectors - 1>(tile, coming);
  }
  const hn::ScalableTag<Real> tag;
  using Vector = hn::Vec<decltype(tag)>;
  Vector sums[tile_rows][Vectors];  // NOLINT(modernize-avoid-c-arrays)
  for (auto& row : sums) {
    for (Vector& sum : row) sum = hn::Zero(tag);
  }

  const Real* a = tile.a;
  const Real* b = tile.b;
  // Fetching goes a row at a time: all at once, the lines would hold up those of B.
  const long stretch = tile.depth / 32 * 4;
  HWY_UNROLL(1)
  for (long i = 0; i < tile.rows; ++i) {
    fetch_row<Vectors>(tile, coming, i);
    const Real* end = i + 1 < tile.rows ? a + stretch : tile.a + tile.depth;
    HWY_UNROLL(4)
    for (; a != end; ++a, b += tile_columns<Real>) {
      Vector row[Vectors];  // NOLINT(modernize-avoid-c-arrays)
      for (long v = 0; v < Vectors; ++v) row[v] = hn::Load(tag, b + v * lanes<Real>);
      for (long r = 0; r < tile_rows; ++r) {
        const Vector factor = hn::Set(tag, a[r * strip_pitch<Real>]);
        for (long v = 0; v < Vectors; ++v) sums[r][v] = hn::MulAdd(factor, row[v], sums[r][v]);
      }
    }
  }

  const Product<Real> out = tile;  // a copy, which the stores cannot change
  HWY_UNROLL(8)
  for (long i = 0; i < tile_rows; ++i) {
    HWY_UNROLL(4)
    for (long v = 0; v < Vectors; ++v) {
      const long count = v + 1 < Vectors ? lanes<Real> : out.columns - v * lanes<Real>;
      if (i >= out.rows) continue;
      update(sums[i][v], out.alpha, out.beta, count, out.c + i * out.row_length + v * lanes<Real>);
    }
  }
}

// B as panels one tile wide, each of them contiguous. The last is padded with zeros.
template <typename Real>
void pack_panels(const Product<Real>& block, Real* panels) {
  const hn::ScalableTag<Real> tag;
  constexpr long width = tile_columns<Real>;
  constexpr long rows_at_once = 8;
  const long whole = block.columns - block.columns % width;
  for (long top = 0; top < block.depth; top += rows_at_once) {
    const long bottom = std::min(top + rows_at_once, block.depth);
    for (long j = 0; j < whole; j += width) {
      for (long k = top; k < bottom; ++k) {
        const Real* from = block.b + k * block.row_length + j;
        Real* to = panels + j * block.depth + k * width;
        for (long at = 0; at < width; at += lanes<Real>) {
          hn::Store(hn::LoadU(tag, from + at), tag, to + at);
        }
      }
    }
  }
  for (long k = 0; k < block.depth && whole < block.columns; ++k) {
    Real* to = panels + whole * block.depth + k * width;
    for (long at = 0; at < width; at += lanes<Real>) hn::Store(hn::Zero(tag), tag, to + at);
    std::copy_n(block.b + k * block.row_length + whole, block.columns - whole, to);
  }
}

// A short strip repeats its last row.
template <typename Real>
void pack_strip(const Real* a, Steps steps, long rows, long depth, Real* strip) {
  const auto row = [&](long i) { return a + std::min(i, rows - 1) * steps.row; };
  if (steps.column == 1) {
    for (long i = 0; i < tile_rows; ++i) std::copy_n(row(i), depth, strip + i * strip_pitch<Real>);
    return;
  }
  for (long k = 0; k < depth; ++k) {
    for (long i = 0; i < tile_rows; ++i)
      strip[i * strip_pitch<Real> + k] = row(i)[k * steps.column];
  }
}

// All rows of A against one block of B.
template <typename Real>
void multiply_block(const Product<Real>& block, Steps a_steps, Real* panels) {
  constexpr long width = tile_columns<Real>;
  pack_panels(block, panels);
  alignas(64) std::array<Real, tile_rows * strip_pitch<Real>> strip;
  const long tiles = (block.columns + width - 1) / width;
  const long piece = (block.depth / tiles / line_length<Real> + 1) * line_length<Real>;
  Product<Real> tile = block;
  tile.a = strip.data();
  for (long top = 0; top < block.rows; top += tile_rows) {
    tile.rows = std::min(tile_rows, block.rows - top);
    pack_strip(block.a + top * a_steps.row, a_steps, tile.rows, block.depth, strip.data());
    for (long j = 0; j < block.columns; j += width) {
      tile.columns = std::min(width, block.columns - j);
      tile.b = panels + j * block.depth;
      tile.c = block.c + top * block.row_length + j;
      const long first = j / width * piece;
      ComingPiece<Real> coming;
      if (first < block.depth && top + 2 * tile_rows <= block.rows && a_steps.column == 1) {
        coming = {block.a + (top + tile_rows) * a_steps.row + first, a_steps.row, piece};
      }
      multiply_tile<tile_vectors>(tile, coming);
    }
  }
}

// Half of the second cache. The C library does not know its size on Arm.
inline long panel_bytes() {
  static const long bytes = std::clamp(sysconf(_SC_LEVEL2_CACHE_SIZE), 512L << 10, 2L << 20) / 2;
  return bytes;
}

// The size of the fewest, nearly equal blocks of at most `most`, in multiples of `step`.
inline long even_block(long extent, long most, long step) {
  const long steps = (extent + step - 1) / step;
  const long blocks = (steps + most / step - 1) / (most / step);
  return (steps + blocks - 1) / blocks * step;
}

template <typename Real>
void multiply(const Product<Real>& whole, Steps a_steps) {
  const long capacity = panel_bytes() / long{sizeof(Real)};
  thread_local const auto panels = hwy::AllocateAligned<Real>(capacity);
  const long depth = even_block(whole.depth, most_depth, 16);
  const long columns = even_block(whole.columns, capacity / depth, tile_columns<Real>);
  Product<Real> block = whole;
  for (long j = 0; j < whole.columns; j += columns) {
    for (long k = 0; k < whole.depth; k += depth) {
      block.columns = std::min(columns, whole.columns - j);
      block.depth = std::min(depth, whole.depth - k);
      block.a = whole.a + k * a_steps.column;
      block.b = whole.b + k * whole.row_length + j;
      block.beta = k == 0 ? whole.beta : 1;
      block.c = whole.c + j;
      multiply_block(block, a_steps, panels.get());
    }
  }
}

inline void multiply_f32(const Product<float>& product, Steps a_steps) {
  multiply(product, a_steps);
}

inline void multiply_f64(const Product<double>& product, Steps a_steps) {
  multiply(product, a_steps);
}

}  // namespace paceline::suites::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

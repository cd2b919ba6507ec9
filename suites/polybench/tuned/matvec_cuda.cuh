// MatVec::both in CUDA C++, in one pass over A. A block holds whole rows in its registers, finds
// their dots with x, and adds them to its own sums of the columns. A second launch adds those.
#pragma once

#include <algorithm>
#include <paceline/variant.hpp>

#include "../../common/cuda_sums.cuh"
#include "both_products.hpp"

namespace paceline::suites {

constexpr int most_band_warps = 16;
constexpr int most_held_packs = 12;  // and as many sums: with 512 threads, all the registers

// Replaces each thread's parts by the block's totals. Two calls in a row differ in `turn`.
template <int Rows, typename Real>
__device__ void add_over_block(Real (&dots)[Rows], int turn) {
  __shared__ Real parts[2][Rows][most_band_warps];
  const unsigned lane = threadIdx.x % 32;
#pragma unroll
  for (int r = 0; r < Rows; ++r) {
    const Real part = warp_total(dots[r]);
    if (lane == 0) parts[turn][r][threadIdx.x / 32] = part;
  }
  __syncthreads();
#pragma unroll
  for (int r = 0; r < Rows; ++r)
    dots[r] = warp_total(lane < blockDim.x / 32 ? parts[turn][r][lane] : Real{});
}

// A thread holds `Pieces` of `Width` elements, of `Rows` rows at a time. Rows too long for that are
// cut into panels, along the grid's y. `ax` gets a vector for each panel, and `aty` for each band.
template <typename Real, int Width, int Pieces, int Rows>
__global__ void __launch_bounds__(32 * most_band_warps, 1) multiply_bands(BothProducts<Real> job) {
  using Piece = Pack<Real, Width>;
  constexpr int stride = 32 * Width;
  const long warp = blockIdx.y * long{blockDim.x / 32} + threadIdx.x / 32;
  const long first = warp * Pieces * stride + threadIdx.x % 32 * Width;
  const int inside = min(job.columns - first, long{Pieces * stride});
  Piece sums[Pieces] = {};
  int turn = 0;
  for (long top = blockIdx.x * long{Rows}; top < job.rows;
       top += gridDim.x * long{Rows}, turn ^= 1) {
    Piece held[Rows][Pieces] = {};
#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      const Real* row = job.a + min(top + r, job.rows - 1) * job.columns + first;
#pragma unroll
      for (int p = 0; p < Pieces; ++p) {
        if (p * stride < inside) held[r][p] = read_once<Width>(row + p * stride);
      }
    }

    Real dots[Rows] = {};
#pragma unroll
    for (int p = 0; p < Pieces; ++p) {
      const Piece x = p * stride < inside ? pack_at<Width>(job.x + first + p * stride) : Piece{};
#pragma unroll
      for (int at = 0; at < Rows * Width; ++at)
        dots[at / Width] += held[at / Width][p].at[at % Width] * x.at[at % Width];
    }
    add_over_block(dots, turn);

#pragma unroll
    for (int r = 0; r < Rows; ++r) {
      if (top + r >= job.rows) break;
      if (threadIdx.x == 0) job.ax[blockIdx.y * job.rows + top + r] = dots[r];
      const Real weight = job.y ? job.y[top + r] : dots[r];
#pragma unroll
      for (int at = 0; at < Pieces * Width; ++at)
        sums[at / Width].at[at % Width] += weight * held[r][at / Width].at[at % Width];
    }
  }
#pragma unroll
  for (int p = 0; p < Pieces; ++p) {
    if (p * stride < inside)
      pack_at<Width>(job.aty + blockIdx.x * job.columns + first + p * stride) = sums[p];
  }
}

// total = the sum of `count` vectors + beta·total
template <typename Real>
struct VectorSum {
  long length;
  long count;
  const Real* vectors;
  Real* total;
};

constexpr int sum_warps = 8;

// A block finishes 32 elements of one of the two sums.
template <typename Real>
__global__ void add_vectors(VectorSum<Real> one, VectorSum<Real> other, Real beta) {
  __shared__ Real parts[sum_warps][32];
  const long blocks_of_one = divide_up(one.length, 32);
  const VectorSum<Real> sum = blockIdx.x < blocks_of_one ? one : other;
  const long i = (blockIdx.x - (blockIdx.x < blocks_of_one ? 0 : blocks_of_one)) * 32 + threadIdx.x;
  Real part = 0;
#pragma unroll 8
  for (long v = threadIdx.y; i < sum.length && v < sum.count; v += sum_warps)
    part += sum.vectors[v * sum.length + i];
  parts[threadIdx.y][threadIdx.x] = part;
  __syncthreads();
  if (threadIdx.y > 0 || i >= sum.length) return;
  for (int warp = 1; warp < sum_warps; ++warp) part += parts[warp][threadIdx.x];
  sum.total[i] = part + (beta == 0 ? 0 : beta * sum.total[i]);
}

template <int Packs, typename Real>
void launch_bands(const BothProducts<Real>& job, Real beta) {
  constexpr int pack = Pack<Real>::size;
  constexpr int rows = std::min(most_held_packs / Packs, 6);
  const long row_warps = divide_up(job.columns, 32 * Packs * pack);
  const long panels = divide_up(row_warps, most_band_warps);
  const long warps = divide_up(row_warps, panels);
  const long resident = multiprocessors() * (most_band_warps / warps);
  const long bands = std::clamp(resident / panels, 1L, divide_up(job.rows, rows));

  static Workspace workspace;
  BothProducts<Real> parts = job;
  parts.aty = static_cast<Real*>(
      workspace.at_least((bands * job.columns + panels * job.rows) * sizeof(Real)));
  parts.ax = parts.aty + bands * job.columns;
  const auto kernel = job.columns % pack == 0 ? multiply_bands<Real, pack, Packs, rows>
                                              : multiply_bands<Real, 1, Packs * pack, rows>;
  kernel<<<dim3(bands, panels), 32 * warps, 0, stream()>>>(parts);
  add_vectors<Real>
      <<<divide_up(job.columns, 32) + divide_up(job.rows, 32), dim3(32, sum_warps), 0, stream()>>>(
          {job.columns, bands, parts.aty, job.aty}, {job.rows, panels, parts.ax, job.ax}, beta);
}

template <typename Real>
void cuda_both_products(long rows, long columns, const Real* a, const Real* x, const Real* y,
                        Real beta, Real* ax, Real* aty) {
  const BothProducts<Real> job{rows, columns, a, x, y, ax, aty};
  const long packs = divide_up(columns, 32 * most_band_warps * Pack<Real>::size);
  if (packs <= 2) return launch_bands<2>(job, beta);
  if (packs <= 6) return launch_bands<6>(job, beta);
  launch_bands<most_held_packs>(job, beta);
  // No block has seen a whole row, so only now are the weights of Aᵀ·(A·x) known.
  if (packs > most_held_packs && !y)
    launch_bands<most_held_packs, Real>({rows, columns, a, x, ax, ax, aty}, beta);
}

}  // namespace paceline::suites

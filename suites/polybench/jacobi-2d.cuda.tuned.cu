// A sweep of jacobi-2d in CUDA C++. A thread takes a pack of columns over several rows, so that
// most neighbours are already in its registers.
#include "../stream/tuned/kernels.cuh"

namespace paceline::suites {
namespace {

constexpr int strip_threads = 128;

template <typename Real, int Width, int Rows>
__global__ void __launch_bounds__(strip_threads)
    relax_strips(long n, unsigned strips_across, Real weight, const Real* __restrict__ from,
                 Real* __restrict__ to) {
  using Piece = Pack<Real, Width>;
  const long top = 1 + blockIdx.x / strips_across * long{Rows};
  const long left = (blockIdx.x % strips_across * long{strip_threads} + threadIdx.x) * Width;
  if (left >= n) return;
  const bool is_first = left == 0;
  const bool is_last = left + Width == n;

  Piece pieces[Rows + 2];
#pragma unroll
  for (int r = 0; r < Rows + 2; ++r)
    pieces[r] = pack_at<Width>(from + min(top + r - 1, n - 1) * n + left);
#pragma unroll
  for (int r = 0; r < Rows; ++r) {
    // Past the last inner row, that one is read again and nothing is stored.
    const long at = min(top + r, n - 2) * n + left;
    const Piece& centre = pieces[r + 1];
    Piece means;
#pragma unroll
    for (int lane = 0; lane < Width; ++lane) {
      const Real west = lane == 0 ? from[at - 1] : centre.at[lane - 1];
      const Real east = lane + 1 == Width ? from[at + Width] : centre.at[lane + 1];
      means.at[lane] =
          weight * (centre.at[lane] + west + east + pieces[r + 2].at[lane] + pieces[r].at[lane]);
    }
    // Both arrays have the same border.
    if (is_first) means.at[0] = centre.at[0];
    if (is_last) means.at[Width - 1] = centre.at[Width - 1];
    if (top + r < n - 1) pack_at<Width>(to + at) = means;
  }
}

template <int Width, int Rows, typename Real>
void launch_strips(long n, Real weight, const Real* from, Real* to) {
  const long across = divide_up(n, strip_threads * Width);
  relax_strips<Real, Width, Rows><<<across * divide_up(n - 2, Rows), strip_threads, 0, stream()>>>(
      n, across, weight, from, to);
}

template <typename Real>
void sweep(long /*rows*/, long /*columns*/, long n, Real weight, const Real* from, Real* to) {
  if (n % Pack<Real>::size == 0) {
    launch_strips<Pack<Real>::size, 4>(n, weight, from, to);
  } else {
    launch_strips<1, 8>(n, weight, from, to);
  }
}

PACELINE_REPLACE(MeanOfFive, sweep<float>, sweep<double>);
PACELINE_REPLACE(CopyAll, copy<float>, copy<double>);

}  // namespace
}  // namespace paceline::suites

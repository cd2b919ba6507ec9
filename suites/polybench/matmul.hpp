// The matrix product that several benchmarks launch, and its reference. Matrices are row-major.
#pragma once

#include <algorithm>
#include <paceline/paceline.hpp>
#include <span>

// C = alpha·A·B + beta·C, launched over C's rows and columns. As in BLAS, a beta of zero discards
// whatever C held.
PACELINE_LOOP(
    MatMul,
    (long i, long j, long columns, long depth, real alpha, const real* a, const real* b, real beta,
     real* c),
    (k, 0, depth), sum, { sum += a[i * depth + k] * b[k * columns + j]; },
    {
      const long at = i * columns + j;
      c[at] = alpha * sum + (beta == 0 ? 0 : beta * c[at]);
    });

namespace paceline::suites {

// sums += alpha·A·B in double, on all cores. Each block of `sums` stays in cache while B passes.
template <typename Left, typename Right>
void add_product(long depth, double alpha, std::span<Left> a, std::span<Right> b,
                 std::span<double> sums) {
  constexpr long block_rows = 32;
  constexpr long block_columns = 512;
  const long rows = std::ssize(a) / depth;
  const long columns = std::ssize(b) / depth;
  const long across = (columns + block_columns - 1) / block_columns;
  Case::parallel((rows + block_rows - 1) / block_rows * across, [=](long block) {
    const long top = block / across * block_rows;
    const long left = block % across * block_columns;
    const long bottom = std::min(top + block_rows, rows);
    const long right = std::min(left + block_columns, columns);
    for (long k = 0; k < depth; ++k) {
      for (long i = top; i < bottom; ++i) {
        const double factor = alpha * a[i * depth + k];
        for (long j = left; j < right; ++j) sums[i * columns + j] += factor * b[k * columns + j];
      }
    }
  });
}

}  // namespace paceline::suites

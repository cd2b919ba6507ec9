// RMSNorm of each row: y = x / sqrt(mean of x² + epsilon) · weights.
#include <algorithm>
#include <array>
#include <cmath>

#include "rows.hpp"

PACELINE_LOOP(
    LaneSquares, (long row, long lane, long lanes, long columns, const real* x, float* parts),
    (k, 0, (columns + lanes - 1) / lanes), sum,
    {
      const long column = k * lanes + lane;
      if (column < columns) {
        const accum value = to_accum(x[row * columns + column]);
        sum += value * value;
      }
    },
    { parts[row * lanes + lane] = sum; });

PACELINE_KERNEL(RowScales, (long row, real columns, real epsilon, real* squares),
                { squares[row] = 1 / sqrt(squares[row] / columns + epsilon); });

PACELINE_KERNEL(Rescale,
                (long row, long column, long columns, const real* x, const float* scales,
                 const real* weights, real* y),
                {
                  const long at = row * columns + column;
                  y[at] = to_real(to_accum(x[at]) * scales[row] * to_accum(weights[column]));
                });

// The outlier is about a quarter of its row's squares. Those of every third row overflow f16, and
// in the next their mean is as small as epsilon.
inline auto activations(long columns) {
  const double outlier = std::min(std::sqrt(static_cast<double>(columns)) / 3, 200.0);
  return paceline::suites::rows_with_outliers(
      columns, [=](long row, bool is_outlier, paceline::Random& random) {
        constexpr std::array scales{1.0, 300.0, 0.005};
        return scales.at(row % 3) * (is_outlier ? outlier : random.uniform(-1, 1));
      });
}

template <typename Real>
void rmsnorm(paceline::Case& c) {
  const long rows = c.param("rows", 1);
  const long columns = c.param("columns", 1);
  const long lanes = paceline::suites::lanes_for(columns);
  const float epsilon = 1e-5F;
  auto x = c.input<Real>("x", rows * columns, activations(columns));
  auto weights = c.input<Real>("weights", columns);
  auto y = c.output<Real>("y", rows * columns).terms(columns);
  auto parts = c.scratch<float>("parts", rows * lanes);
  auto scales = c.scratch<float>("scales", rows);
  c.bytes((2 * rows + 1) * columns * sizeof(Real));
  c.flops(4 * rows * columns);

  c.reference([&] {
    c.parallel(rows, [&](long i) {
      const long start = i * columns;
      double squares = 0;
      for (long j = 0; j < columns; ++j) squares += x[start + j] * x[start + j];
      const double root = std::sqrt(squares / static_cast<double>(columns) + epsilon);
      for (long j = 0; j < columns; ++j) y.expected(start + j) = x[start + j] / root * weights[j];
    });
  });

  const auto fused =
      paceline::replaceable<void(long, long, float, const Real*, const Real*, Real*)>("RmsNorm",
                                                                                      nullptr);
  c.run([&] {
    if (fused) {
      fused(rows, columns, epsilon, x.on_device(), weights.on_device(), y.on_device());
      return;
    }
    paceline::launch<LaneSquares<Real>>({rows, lanes}, lanes, columns, x, parts);
    paceline::launch<RowTotals<float>>(rows, lanes, parts, scales);
    paceline::launch<RowScales<float>>(rows, columns, epsilon, scales);
    paceline::launch<Rescale<Real>>({rows, columns}, columns, x, scales, weights, y);
  });
}

PACELINE_BENCHMARK(rmsnorm, float, paceline::f16, paceline::bf16)
    .about("each row over its root mean square, times weights")
    .ROW_SIZES;

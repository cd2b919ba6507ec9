// RMSNorm of each row: y = x / sqrt(mean of x² + epsilon) · weights.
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

template <typename Real>
void rmsnorm(paceline::Case& c) {
  const long rows = c.param("rows", 1);
  const long columns = c.param("columns", 1);
  const long lanes = paceline::suites::lanes_for(columns);
  const float epsilon = 1e-5F;
  auto x = c.input<Real>("x", rows * columns);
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

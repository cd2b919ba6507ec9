// Softmax of each row: y = exp(x - max x) / sum of exp(x - max x).
#include <array>
#include <cmath>

#include "references.hpp"
#include "rows.hpp"

PACELINE_KERNEL(Probabilities,
                (long row, long column, long columns, const real* x, const float* maxima,
                 const float* totals, real* y),
                {
                  const long at = row * columns + column;
                  y[at] = to_real(exp(to_accum(x[at]) - maxima[row]) / totals[row]);
                });

// The outlier is about a quarter of its row's sum. Without the maximum, the exponentials of every
// third row overflow, and those of the next all underflow.
inline auto logits(long columns) {
  const double outlier = std::log(static_cast<double>(columns)) - 0.5;
  return paceline::suites::rows_with_outliers(
      columns, [=](long row, bool is_outlier, paceline::Random& random) {
        constexpr std::array offsets{0.0, 100.0, -120.0};
        return offsets.at(row % 3) + (is_outlier ? outlier : random.uniform(-2, 2));
      });
}

template <typename Real>
void softmax(paceline::Case& c) {
  const long rows = c.param("rows", 1);
  const long columns = c.param("columns", 1);
  auto x = c.input<Real>("x", rows * columns, logits(columns));
  auto y = c.output<Real>("y", rows * columns).terms(columns);
  const paceline::suites::SoftmaxTotals row(c, rows, columns);
  c.bytes(2 * rows * columns * sizeof(Real));
  c.flops(3 * rows * columns);  // difference, sum and quotient

  c.reference([&] {
    c.parallel(rows, [&](long i) {
      const auto values = y.expected().subspan(i * columns, columns);
      for (long j = 0; j < columns; ++j) values[j] = x[i * columns + j];
      paceline::suites::softmax_in_place(values);
    });
  });

  const auto fused =
      paceline::replaceable<void(long, long, const Real*, Real*)>("Softmax", nullptr);
  c.run([&] {
    if (fused) {
      fused(rows, columns, x.on_device(), y.on_device());
      return;
    }
    row.compute(x);
    paceline::launch<Probabilities<Real>>({rows, columns}, columns, x, row.maxima, row.totals, y);
  });
}

PACELINE_BENCHMARK(softmax, float, paceline::f16, paceline::bf16)
    .about("softmax of each row")
    .ROW_SIZES;

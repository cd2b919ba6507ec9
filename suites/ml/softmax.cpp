// Softmax of each row: y = exp(x - max x) / sum of exp(x - max x).
#include "references.hpp"
#include "rows.hpp"

PACELINE_KERNEL(Probabilities,
                (long row, long column, long columns, const real* x, const float* maxima,
                 const float* totals, real* y),
                {
                  const long at = row * columns + column;
                  y[at] = to_real(exp(to_accum(x[at]) - maxima[row]) / totals[row]);
                });

template <typename Real>
void softmax(paceline::Case& c) {
  const long rows = c.param("rows", 1);
  const long columns = c.param("columns", 1);
  auto x = c.input<Real>("x", rows * columns);
  auto y = c.output<Real>("y", rows * columns).terms(columns);
  const paceline::suites::SoftmaxTotals row(c, rows, columns);
  c.bytes(2 * rows * columns * sizeof(Real));
  c.flops(5 * rows * columns);  // maximum, difference, exponential, sum and quotient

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

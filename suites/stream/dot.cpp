// A dot product: two arrays read, none written.
#include <paceline/paceline.hpp>

#include "sizes.hpp"

PACELINE_SUM(Dot, (long i, const real* x, const real* y), { return x[i] * y[i]; });

template <typename Real>
void dot(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto y = c.input<Real>("y", n);
  auto total = c.output<Real>("total", 1).terms(n);
  c.bytes(2 * n * sizeof(Real));
  c.flops(2 * n);

  c.reference([&] {
    double exact = 0;
    for (long i = 0; i < n; ++i) exact += x[i] * y[i];
    total.expected(0) = exact;
  });
  c.run([&] { paceline::sum<Dot<Real>>(n, total, x, y); });
}

PACELINE_BENCHMARK(dot, float, double).about("the sum of x * y").STREAM_SIZES;

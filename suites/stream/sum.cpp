// A sum: one array read, none written.
#include <paceline/paceline.hpp>

#include "sizes.hpp"

PACELINE_SUM(Sum, (long i, const real* x), { return x[i]; });

template <typename Real>
void sum(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto total = c.output<Real>("total", 1).terms(n);
  c.bytes(n * sizeof(Real));
  c.flops(n);

  c.reference([&] {
    double exact = 0;
    for (long i = 0; i < n; ++i) exact += x[i];
    total.expected(0) = exact;
  });
  c.run([&] { paceline::sum<Sum<Real>>(n, total, x); });
}

PACELINE_BENCHMARK(sum, float, double).about("the sum of x").STREAM_SIZES;

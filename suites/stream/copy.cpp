// STREAM's copy: one array read, one written.
#include <paceline/paceline.hpp>

#include "sizes.hpp"

PACELINE_KERNEL(Copy, (long i, const real* x, real* y), { y[i] = x[i]; });

template <typename Real>
void copy(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto y = c.output<Real>("y", n);
  c.bytes(2 * n * sizeof(Real));

  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });
  c.run([&] { paceline::launch<Copy<Real>>(n, x, y); });
}

PACELINE_BENCHMARK(copy, float, double).about("y = x").STREAM_SIZES;

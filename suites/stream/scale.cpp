// STREAM's scale: one array read, one written.
#include <paceline/paceline.hpp>

#include "sizes.hpp"

PACELINE_KERNEL(Scale, (long i, real s, const real* x, real* y), { y[i] = s * x[i]; });

template <typename Real>
void scale(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto y = c.output<Real>("y", n);
  c.bytes(2 * n * sizeof(Real));
  c.flops(n);

  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 3.0 * x[i];
  });
  c.run([&] { paceline::launch<Scale<Real>>(n, Real{3}, x, y); });
}

PACELINE_BENCHMARK(scale, float, double).about("y = s * x").STREAM_SIZES;

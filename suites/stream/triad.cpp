// STREAM's triad: two arrays read, one written.
#include <paceline/paceline.hpp>

#include "sizes.hpp"

PACELINE_KERNEL(Triad, (long i, real s, const real* x, const real* y, real* z),
                { z[i] = x[i] + s * y[i]; });

template <typename Real>
void triad(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto y = c.input<Real>("y", n);
  auto z = c.output<Real>("z", n);
  c.bytes(3 * n * sizeof(Real));
  c.flops(2 * n);

  c.reference([&] {
    for (long i = 0; i < n; ++i) z.expected(i) = x[i] + 3.0 * y[i];
  });
  c.run([&] { paceline::launch<Triad<Real>>(n, Real{3}, x, y, z); });
}

PACELINE_BENCHMARK(triad, float, double).about("z = x + s * y").STREAM_SIZES;

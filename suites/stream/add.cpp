// STREAM's add: two arrays read, one written.
#include <paceline/paceline.hpp>

#include "sizes.hpp"

PACELINE_KERNEL(Add, (long i, const real* x, const real* y, real* z), { z[i] = x[i] + y[i]; });

template <typename Real>
void add(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto y = c.input<Real>("y", n);
  auto z = c.output<Real>("z", n);
  c.bytes(3 * n * sizeof(Real));
  c.flops(n);

  c.reference([&] {
    for (long i = 0; i < n; ++i) z.expected(i) = x[i] + y[i];
  });
  c.run([&] { paceline::launch<Add<Real>>(n, x, y, z); });
}

PACELINE_BENCHMARK(add, float, double).about("z = x + y").STREAM_SIZES;

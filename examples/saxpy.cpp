// One kernel for every back end: paceline run saxpy.cpp
#include <paceline/paceline.hpp>

PACELINE_KERNEL(Saxpy, (long i, real a, const real* x, real* y), { y[i] = a * x[i] + y[i]; });

template <typename Real>
void saxpy(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);   // seeded random values
  auto y = c.in_out<Real>("y", n);  // c.output<Real>("y", n) would start poisoned
  c.bytes(3 * n * sizeof(Real));
  c.flops(2 * n);

  c.reference([&] {  // plain host loops, in double; x[i] and y[i] read the initial values
    for (long i = 0; i < n; ++i) y.expected(i) = 2.0 * x[i] + y[i];
  });
  c.run([&] { paceline::launch<Saxpy<Real>>(n, Real{2}, x, y); });
}

PACELINE_BENCHMARK(saxpy, float, double).param("n", {1'000, 1'000'000});

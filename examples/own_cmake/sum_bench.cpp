#include <paceline/paceline.hpp>

#include "sums.hpp"

template <typename Real>
void sum(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<Real>("x", n);
  auto total = c.output<Real>("total", 1);
  total.terms(n);
  c.bytes(n * sizeof(Real));

  c.reference([&] {
    long double exact = 0;
    for (long i = 0; i < n; ++i) exact += x[i];
    total.expected(0) = static_cast<double>(exact);
  });
  c.run([&] { total.data()[0] = sum_of(x.data(), n); });
}

PACELINE_BENCHMARK(sum, double).param("n", {100'000});

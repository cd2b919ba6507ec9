// Peak arithmetic: a long chain of multiply-adds for each element, in registers.
#include <cmath>
#include <paceline/paceline.hpp>

#include "limits/limits.hpp"

// Each step grows x by a thousandth, so the check sees a single step that is missing.
PACELINE_FUNCTION(real, grow_four_times, (real x, real rate), {
  x = x * rate + x;
  x = x * rate + x;
  x = x * rate + x;
  return x * rate + x;
});

PACELINE_KERNEL(Grow, (long i, int steps, real rate, const real* start, real* end), {
  real x = start[i];
  for (int step = 0; step < steps; step += 16) {
    x = grow_four_times(grow_four_times(x, rate), rate);
    x = grow_four_times(grow_four_times(x, rate), rate);
  }
  end[i] = x;
});

template <typename Real>
void peak(paceline::Case& c) {
  constexpr int steps = 8192;  // variants take up to 256 at a time
  constexpr double rate = 0x1p-10;
  // A multiple of every variant's chains times its lanes.
  const long n = paceline::is_on_cpu() ? 12L * 1024 * paceline::threads() : 8L << 20;
  auto start = c.input<Real>("start", n);
  auto end = c.output<Real>("end", n).terms(steps);
  c.flops(2 * n * steps);
  paceline::suites::record_limit(c, paceline::suites::arithmetic_limit(sizeof(Real)));

  c.reference([&] {
    const double growth = std::pow(1 + rate, steps);
    for (long i = 0; i < n; ++i) end.expected(i) = growth * start[i];
  });
  c.run([&] { paceline::launch<Grow<Real>>(n, steps, rate, start, end); });
}

PACELINE_BENCHMARK(peak, float, double).about("independent chains of multiply-adds");

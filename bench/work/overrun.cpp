// A right answer from a kernel that reads past its array: the sanitizer has to notice it.
#include <paceline/paceline.hpp>

PACELINE_KERNEL(Overrun, (long i, const real* x, real* y, real* next), {
  y[i] = x[i];
  next[i] = x[i + 1];
});

void overrun(paceline::Case& c) {
  constexpr long n = 1000;
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  auto next = c.scratch<float>("next", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });
  c.run([&] { paceline::launch<Overrun<float>>(n, x, y, next); });
}

PACELINE_BENCHMARK(overrun);

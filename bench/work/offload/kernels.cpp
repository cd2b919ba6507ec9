// Kernels that are bound by their launch, by memory, by a sum, and by a long loop in each item.
#include <paceline/paceline.hpp>

#ifndef STEPS
#define STEPS 400
#endif

PACELINE_KERNEL(Add, (long i, const real* x, real* y), { y[i] += x[i]; });
PACELINE_SUM(Total, (long i, const real* x), { return x[i]; });
PACELINE_KERNEL(Chain, (long i, long steps, const real* x, real* y), {
  real value = x[i];
  for (long step = 0; step < steps; ++step) value = value * 5 + 1;
  y[i] = value;
});

void add(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<float>("x", n);
  auto y = c.in_out<float>("y", n);
  c.reference([&] { c.parallel(n, [&](long i) { y.expected(i) = x[i] + y[i]; }); });
  c.run([&] { paceline::launch<Add<float>>(n, x, y); });
}
PACELINE_BENCHMARK(add).param("n", {1 << 10, 1 << 20, 1 << 25});

void total(paceline::Case& c) {
  const long n = c.param("n");
  auto x = c.input<float>("x", n);
  auto sum = c.output<float>("sum", 1).terms(n);
  c.reference([&] {
    double exact = 0;
    for (long i = 0; i < n; ++i) exact += x[i];
    sum.expected(0) = exact;
  });
  c.run([&] { paceline::sum<Total<float>>(n, sum, x); });
}
PACELINE_BENCHMARK(total).param("n", {1 << 20, 1 << 25});

void chain(paceline::Case& c) {
  const long n = c.param("n");
  const long steps = STEPS * c.param("length");
  auto x = c.input<unsigned>("x", n);
  auto y = c.output<unsigned>("y", n);
  c.reference([&] {
    unsigned factor = 1;
    unsigned offset = 0;
    for (long step = 0; step < steps; ++step) {
      factor *= 5;
      offset = offset * 5 + 1;
    }
    for (long i = 0; i < n; ++i) y.expected(i) = x[i] * factor + offset;
  });
  c.run([&] { paceline::launch<Chain<unsigned>>(n, steps, x, y); });
}
PACELINE_BENCHMARK(chain).param("n", 1 << 20).param("length", {1, 200});

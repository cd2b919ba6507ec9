// A copy that goes wrong in the way that `fault` names.
#include <unistd.h>

#include <cstdlib>
#include <paceline/paceline.hpp>

PACELINE_KERNEL(CopySome, (long i, long count, const real* x, real* y), {
  if (i < count) y[i] = x[i];
});
PACELINE_KERNEL(Put, (long i, long at, real value, real* y), { y[at + i] = value; });

void copy(paceline::Case& c) {
  const long n = c.param("n");
  const std::string fault = c.text("fault");
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i];
  });

  const long count = fault == "empty" ? 0 : n - (fault == "short" ? 1 : 0);
  const auto put = [](float value, auto array) {
    paceline::launch<Put<float>>(1, 7, value, array);
  };
  c.run([&] {
    paceline::launch<CopySome<float>>(n, count, x, y);
    if (fault == "nan") put(std::strtof("nan", nullptr), y);
    if (fault == "infinity") put(std::strtof("inf", nullptr), y);
    if (fault == "off") put(2, y);
    if (fault == "input") put(2, x);
    if (fault == "crash") std::abort();
    if (fault == "hang") pause();
  });
}
PACELINE_BENCHMARK(copy).param("n", 1000).param("fault", "none");

// Adds 2^25 floats in the harness's order, or none of them.
PACELINE_SUM(Scaled, (long i, real factor, const real* x), { return factor * x[i]; });

void long_sum(paceline::Case& c) {
  const long n = 1L << 25;
  const long factor = c.param("factor");
  auto x = c.input<float>("x", n);
  auto total = c.output<float>("total", 1).terms(n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) total.expected(0) += x[i];
  });
  c.run([&] { paceline::sum<Scaled<float>>(n, total, factor, x); });
}
PACELINE_BENCHMARK(long_sum).param("factor", {0, 1});

// Nothing uses the result, so the optimiser removes the loop.
void removed(paceline::Case& c) {
  c.run([] {
    [[maybe_unused]] long total = 0;
    for (long i = 0; i < 1000; ++i) total += i;
  });
}
PACELINE_BENCHMARK(removed);

// Overflows within 13 calls, unless the values are restored in between.
PACELINE_KERNEL(Grow, (long i, real* y), { y[i] *= 1024; });

void drifting(paceline::Case& c) {
  auto y = c.in_out<float>("y", 64);
  c.reference([&] {
    for (long i = 0; i < y.size(); ++i) y.expected(i) *= 1024;
  });
  c.run([&] { paceline::launch<Grow<float>>(y.size(), y); });
}
PACELINE_BENCHMARK(drifting);

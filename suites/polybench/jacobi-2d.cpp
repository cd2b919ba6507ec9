// PolyBench's jacobi-2d: each inner point becomes the mean of five. A step is two sweeps.
#include "../common/arrays.hpp"
#include "../common/relaxation.hpp"

PACELINE_KERNEL(MeanOfFive, (long i, long j, long n, real weight, const real* from, real* to), {
  const long at = (i + 1) * n + j + 1;
  to[at] = weight * (from[at] + from[at - 1] + from[at + 1] + from[at + n] + from[at - n]);
});

template <typename Real>
void jacobi_2d(paceline::Case& c) {
  const long sweeps = 2 * c.param("tsteps", 1);
  const long n = c.param("n", 3);
  const auto weight = static_cast<Real>(0.2);
  auto a = c.in_out<Real>("A", n * n).terms(5 * sweeps);
  auto b = c.scratch<Real>("B", n * n);
  c.bytes(2 * sweeps * (n - 2) * (n - 2) * sizeof(Real));

  c.reference([&] { paceline::suites::relax({1, n, n}, sweeps, weight, weight, a.expected()); });
  c.run([&] {
    paceline::suites::alternate(sweeps, a, b, [&](const auto& from, const auto& to) {
      paceline::launch<MeanOfFive<Real>>({n - 2, n - 2}, n, weight, from, to);
    });
  });
}

PACELINE_BENCHMARK(jacobi_2d, float, double)
    .name("jacobi-2d")
    .about("a 5-point stencil")
    .size("mini", {{"tsteps", 20}, {"n", 30}})
    .size("small", {{"tsteps", 40}, {"n", 90}})
    .size("medium", {{"tsteps", 100}, {"n", 250}})
    .size("large", {{"tsteps", 500}, {"n", 1300}})
    .size("extralarge", {{"tsteps", 1000}, {"n", 2800}})
    .default_size("large");

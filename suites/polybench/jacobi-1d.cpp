// PolyBench's jacobi-1d: each inner point becomes the mean of three. A step is two sweeps.
#include "../common/arrays.hpp"
#include "../common/relaxation.hpp"

PACELINE_KERNEL(MeanOfThree, (long i, real weight, const real* from, real* to),
                { to[i + 1] = weight * (from[i] + from[i + 1] + from[i + 2]); });

template <typename Real>
void jacobi_1d(paceline::Case& c) {
  const long sweeps = 2 * c.param("tsteps", 1);
  const long n = c.param("n", 3);
  const auto weight = static_cast<Real>(0.33333);
  auto a = c.in_out<Real>("A", n).terms(3 * sweeps);
  auto b = c.scratch<Real>("B", n);
  c.bytes(2 * sweeps * (n - 2) * sizeof(Real));

  c.reference([&] { paceline::suites::relax({1, 1, n}, sweeps, weight, weight, a.expected()); });
  c.run([&] {
    paceline::suites::alternate(sweeps, a, b, [&](const auto& from, const auto& to) {
      paceline::launch<MeanOfThree<Real>>(n - 2, weight, from, to);
    });
  });
}

PACELINE_BENCHMARK(jacobi_1d, float, double)
    .name("jacobi-1d")
    .about("a 3-point stencil")
    .size("mini", {{"tsteps", 20}, {"n", 30}})
    .size("small", {{"tsteps", 40}, {"n", 120}})
    .size("medium", {{"tsteps", 100}, {"n", 400}})
    .size("large", {{"tsteps", 500}, {"n", 2000}})
    .size("extralarge", {{"tsteps", 1000}, {"n", 4000}})
    .default_size("large");

// PolyBench's heat-3d: the heat equation in a cube with a fixed border. A step is two sweeps.
#include "../common/arrays.hpp"
#include "../common/relaxation.hpp"

PACELINE_KERNEL(Heat, (long i, long j, long k, long n, const real* from, real* to), {
  const long at = ((i + 1) * n + j + 1) * n + k + 1;
  const real twice = 2 * from[at];
  to[at] =
      from[at] + ((from[at + n * n] - twice + from[at - n * n]) +
                  (from[at + n] - twice + from[at - n]) + (from[at + 1] - twice + from[at - 1])) /
                     8;
});

template <typename Real>
void heat_3d(paceline::Case& c) {
  const long sweeps = 2 * c.param("tsteps", 1);
  const long n = c.param("n", 3);
  auto a = c.in_out<Real>("A", n * n * n).terms(7 * sweeps);
  auto b = c.scratch<Real>("B", n * n * n);
  c.bytes(2 * sweeps * (n - 2) * (n - 2) * (n - 2) * sizeof(Real));

  c.reference([&] { paceline::suites::relax({n, n, n}, sweeps, 0.25, 0.125, a.expected()); });
  c.run([&] {
    paceline::suites::alternate(sweeps, a, b, [&](const auto& from, const auto& to) {
      paceline::launch<Heat<Real>>({n - 2, n - 2, n - 2}, n, from, to);
    });
  });
}

PACELINE_BENCHMARK(heat_3d, float, double)
    .name("heat-3d")
    .about("the heat equation, by a 7-point stencil")
    .size("mini", {{"tsteps", 20}, {"n", 10}})
    .size("small", {{"tsteps", 40}, {"n", 20}})
    .size("medium", {{"tsteps", 100}, {"n", 40}})
    .size("large", {{"tsteps", 500}, {"n", 120}})
    .size("extralarge", {{"tsteps", 1000}, {"n", 200}})
    .default_size("large");

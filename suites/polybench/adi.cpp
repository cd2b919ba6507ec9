// PolyBench's adi: diffusion in 2D by the Peaceman-Rachford method, with a fixed border. Each half
// step is implicit along one axis, and solves a tridiagonal system for the change of each line.
#include <vector>

#include "../common/arrays.hpp"

// Thomas' algorithm down each inner column. `pivots` are the same for all columns.
PACELINE_LOOP(SweepDown,
              (long column, long n, real along, real across, const real* pivots, const real* u,
               real* changes),
              (i, 1, n - 1), change,
              {
                const long at = i * n + column + 1;
                const real flow = along * ((u[at - n] - u[at]) + (u[at + n] - u[at])) +
                                  across * ((u[at - 1] - u[at]) + (u[at + 1] - u[at]));
                change = (flow + along * change) * pivots[i];
                changes[at] = change;
              },
              {});

PACELINE_LOOP(SweepUp,
              (long column, long n, real along, const real* pivots, const real* changes, real* u),
              (done, 0, n - 2), change,
              {
                const long i = n - 2 - done;
                change = changes[i * n + column + 1] + along * pivots[i] * change;
                u[i * n + column + 1] += change;
              },
              {});

// One half step of the reference. A line's points are `step` apart, and the lines `gap`.
inline void diffuse(long n, long step, long gap, double along, double across, std::span<double> u) {
  const std::vector<double> before(u.begin(), u.end());
  paceline::Case::parallel(n - 2, [&](long line) {
    std::vector<double> diagonal(n, 1 + 2 * along);
    std::vector<double> right(n);
    for (long i = 1; i < n - 1; ++i) {
      const long at = i * step + (line + 1) * gap;
      right[i] = along * (before[at - step] - 2 * before[at] + before[at + step]) +
                 across * (before[at - gap] - 2 * before[at] + before[at + gap]);
      if (i == 1) continue;
      diagonal[i] -= along * along / diagonal[i - 1];
      right[i] += along * right[i - 1] / diagonal[i - 1];
    }
    for (long i = n - 2; i > 0; --i) {
      right[i] = (right[i] + along * right[i + 1]) / diagonal[i];
      u[i * step + (line + 1) * gap] += right[i];
    }
  });
}

template <typename Real>
void adi(paceline::Case& c) {
  const long steps = c.param("tsteps", 1);
  const long n = c.param("n", 3);
  const double down = 0.25;  // the diffusion numbers of a half step
  const double sideways = 0.125;
  const auto pivots_for = [&](const char* name, double along) {
    return c.input<Real>(name, n, [along, pivot = 0.0](long i) mutable {
      return pivot = i == 0 ? 0 : 1 / (1 + 2 * along - along * along * pivot);
    });
  };
  auto u = c.in_out<Real>("u", n * n).terms(10 * steps);
  auto turned = c.scratch<Real>("u transposed", n * n);
  auto changes = c.scratch<Real>("changes", n * n);
  auto pivots_down = pivots_for("pivots down", down);
  auto pivots_sideways = pivots_for("pivots sideways", sideways);
  c.flops(32 * steps * (n - 2) * (n - 2));

  c.reference([&] {
    for (long t = 0; t < steps; ++t) {
      diffuse(n, n, 1, down, sideways, u.expected());
      diffuse(n, 1, n, sideways, down, u.expected());
    }
  });
  const auto half_step = [&](double along, double across, auto pivots, auto from, auto to) {
    paceline::launch<SweepDown<Real>>(n - 2, n, along, across, pivots, from, changes);
    paceline::launch<SweepUp<Real>>(n - 2, n, along, pivots, changes, from);
    paceline::suites::transpose(n, n, from, to);
  };
  c.run([&] {
    for (long t = 0; t < steps; ++t) {
      half_step(down, sideways, pivots_down, u, turned);
      half_step(sideways, down, pivots_sideways, turned, u);
    }
  });
}

PACELINE_BENCHMARK(adi, float, double)
    .about("diffusion by alternating implicit directions")
    .size("mini", {{"tsteps", 20}, {"n", 20}})
    .size("small", {{"tsteps", 40}, {"n", 60}})
    .size("medium", {{"tsteps", 100}, {"n", 200}})
    .size("large", {{"tsteps", 500}, {"n", 1000}})
    .size("extralarge", {{"tsteps", 1000}, {"n", 2000}})
    .default_size("large");

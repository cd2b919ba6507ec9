// PolyBench's seidel-2d: row by row and in place, each inner point becomes the mean of nine.
//
// Point (i, j) of step t needs only points with a smaller 4t + 2i + j, so each value of that is one
// wavefront through space and time. The grid is skewed, with (i, j) at (2i + j) * n + i, so that a
// wavefront's points lie side by side.
#include <paceline/paceline.hpp>

PACELINE_KERNEL(Skew, (long i, long j, long n, const real* a, real* skewed),
                { skewed[(2 * i + j) * n + i] = a[i * n + j]; });

PACELINE_KERNEL(Unskew, (long i, long j, long n, const real* skewed, real* a),
                { a[i * n + j] = skewed[(2 * i + j) * n + i]; });

// Launched over the steps that the wavefront crosses, and its points in each.
PACELINE_KERNEL(Wavefront, (long t, long point, long first_line, long n, real* a), {
  const long line = first_line - 4 * t;
  const long top = max(1L, (line - n + 3) / 2);
  if (top + point > min(n - 2, (line - 1) / 2)) return;
  const long at = line * n + top + point;
  a[at] = (a[at - 3 * n - 1] + a[at - 2 * n - 1] + a[at - n - 1] + a[at - n] + a[at] + a[at + n] +
           a[at + n + 1] + a[at + 2 * n + 1] + a[at + 3 * n + 1]) /
          9;
});

template <typename Real>
void seidel_2d(paceline::Case& c) {
  const long steps = c.param("tsteps", 1);
  const long n = c.param("n", 3);
  auto a = c.in_out<Real>("A", n * n).terms(9 * steps);
  auto skewed = c.scratch<Real>("A skewed", 3 * n * n);
  c.flops(9 * steps * (n - 2) * (n - 2));

  c.reference([&] {
    const auto grid = a.expected();
    const auto three = [&](long at) { return grid[at - 1] + grid[at] + grid[at + 1]; };
    for (long t = 0; t < steps; ++t) {
      for (long row = n; row < n * (n - 1); row += n) {
        for (long at = row + 1; at < row + n - 1; ++at) {
          grid[at] = (three(at - n) + three(at + n) + grid[at] + grid[at + 1] + grid[at - 1]) / 9;
        }
      }
    }
  });
  c.run([&] {
    paceline::launch<Skew<Real>>({n, n}, n, a, skewed);
    const long last_line = 3 * (n - 2);
    for (long wave = 3; wave <= last_line + 4 * (steps - 1); ++wave) {
      const long first = max(0L, (wave - last_line + 3) / 4);
      const long last = min(steps - 1, (wave - 3) / 4);
      paceline::launch<Wavefront<Real>>({last - first + 1, (n - 1) / 2}, wave - 4 * first, n,
                                        skewed);
    }
    paceline::launch<Unskew<Real>>({n, n}, n, skewed, a);
  });
}

PACELINE_BENCHMARK(seidel_2d, float, double)
    .name("seidel-2d")
    .about("a 9-point Gauss-Seidel stencil")
    .size("mini", {{"tsteps", 20}, {"n", 40}})
    .size("small", {{"tsteps", 40}, {"n", 120}})
    .size("medium", {{"tsteps", 100}, {"n", 400}})
    .size("large", {{"tsteps", 500}, {"n", 2000}})
    .size("extralarge", {{"tsteps", 1000}, {"n", 4000}})
    .default_size("large");

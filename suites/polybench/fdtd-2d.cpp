// PolyBench's fdtd-2d: Maxwell's equations on Yee's grid, driven along the first row of ey.
#include "../common/arrays.hpp"

PACELINE_KERNEL(Drive, (long j, long t, const real* source, real* ey), { ey[j] = source[t]; });

// Launched over the points that have a neighbour `behind` elements before them.
PACELINE_KERNEL(Electric, (long i, long j, long ny, long behind, const real* hz, real* e), {
  const long at = i * ny + j + behind;
  e[at] -= (hz[at] - hz[at - behind]) / 2;
});

PACELINE_KERNEL(Magnetic,
                (long i, long j, long ny, real rate, const real* ex, const real* ey, real* hz), {
                  const long at = i * ny + j;
                  hz[at] -= rate * (ex[at + 1] - ex[at] + ey[at + ny] - ey[at]);
                });

// For the reference: one step of the fields, with the first row of y held at `drive`.
inline void advance_fields(long ny, double drive, double rate, std::span<double> x,
                           std::span<double> y, std::span<double> z) {
  const long points = std::ssize(z);
  for (long at = 0; at < points; ++at) y[at] = at < ny ? drive : y[at] + 0.5 * (z[at - ny] - z[at]);
  for (long row = 0; row < points; row += ny) {
    for (long at = row + 1; at < row + ny; ++at) x[at] += 0.5 * (z[at - 1] - z[at]);
  }
  for (long row = 0; row < points - ny; row += ny) {
    for (long at = row; at < row + ny - 1; ++at)
      z[at] += rate * ((x[at] - x[at + 1]) + (y[at] - y[at + ny]));
  }
}

template <typename Real>
void fdtd_2d(paceline::Case& c) {
  const long steps = c.param("tmax", 1);
  const long nx = c.param("nx", 2);
  const long ny = c.param("ny", 2);
  const auto rate = static_cast<Real>(0.7);
  const auto noise = paceline::suites::around_zero(1);
  auto source = c.input<Real>("source", steps, noise);
  auto ex = c.in_out<Real>("ex", nx * ny, noise);
  auto ey = c.in_out<Real>("ey", nx * ny, noise);
  // The last row and column never change. Other values than zero would charge the walls for ever.
  auto hz = c.in_out<Real>("hz", nx * ny, [&](long at, paceline::Random& random) {
    return at / ny == nx - 1 || at % ny == ny - 1 ? 0 : noise(random);
  });
  for (const auto& field : {ex, ey, hz}) field.terms(11 * steps).magnitude(1);
  c.bytes(10 * steps * nx * ny * sizeof(Real));

  c.reference([&] {
    for (long t = 0; t < steps; ++t)
      advance_fields(ny, source[t], rate, ex.expected(), ey.expected(), hz.expected());
  });
  c.run([&] {
    for (long t = 0; t < steps; ++t) {
      paceline::launch<Drive<Real>>(ny, t, source, ey);
      paceline::launch<Electric<Real>>({nx - 1, ny}, ny, ny, hz, ey);
      paceline::launch<Electric<Real>>({nx, ny - 1}, ny, 1, hz, ex);
      paceline::launch<Magnetic<Real>>({nx - 1, ny - 1}, ny, rate, ex, ey, hz);
    }
  });
}

PACELINE_BENCHMARK(fdtd_2d, float, double)
    .name("fdtd-2d")
    .about("electromagnetic waves on a 2D grid")
    .size("mini", {{"tmax", 20}, {"nx", 20}, {"ny", 30}})
    .size("small", {{"tmax", 40}, {"nx", 60}, {"ny", 80}})
    .size("medium", {{"tmax", 100}, {"nx", 200}, {"ny", 240}})
    .size("large", {{"tmax", 500}, {"nx", 1000}, {"ny", 1200}})
    .size("extralarge", {{"tmax", 1000}, {"nx", 2000}, {"ny", 2600}})
    .default_size("large")
    .alias("n", {"nx", "ny"});

// Parboil's stencil: Jacobi sweeps of a 7-point stencil over a slab with a fixed border.
#include "../common/arrays.hpp"
#include "../common/relaxation.hpp"

PACELINE_KERNEL(SevenPoints,
                (long z, long y, long x, long nx, long ny, real own, real each, const real* from,
                 real* to),
                {
                  const long at = ((z + 1) * ny + y + 1) * nx + x + 1;
                  const real around = from[at - 1] + from[at + 1] + from[at - nx] + from[at + nx] +
                                      from[at - nx * ny] + from[at + nx * ny];
                  to[at] = own * from[at] + each * around;
                });

template <typename Real>
void stencil(paceline::Case& c) {
  const long sweeps = c.param("steps", 1);
  const long nx = c.param("nx", 3);
  const long ny = c.param("ny", 3);
  const long nz = c.param("nz", 3);
  const double own = 0.625;
  const double each = 0.0625;
  auto grid = c.in_out<Real>("grid", nx * ny * nz).terms(7 * sweeps);
  auto spare = c.scratch<Real>("spare", nx * ny * nz);
  c.bytes(2 * sweeps * (nx - 2) * (ny - 2) * (nz - 2) * sizeof(Real));

  c.reference([&] { paceline::suites::relax({nz, ny, nx}, sweeps, own, each, grid.expected()); });
  c.run([&] {
    paceline::suites::alternate(sweeps, grid, spare, [&](const auto& from, const auto& to) {
      paceline::launch<SevenPoints<Real>>({nz - 2, ny - 2, nx - 2}, nx, ny, own, each, from, to);
    });
  });
}

PACELINE_BENCHMARK(stencil, float, double)
    .about("a 7-point stencil in 3D")
    .size("mini", {{"steps", 5}, {"nx", 12}, {"ny", 11}, {"nz", 10}})
    .size("small", {{"steps", 20}, {"nx", 40}, {"ny", 36}, {"nz", 16}})
    .size("medium", {{"steps", 100}, {"nx", 128}, {"ny", 128}, {"nz", 32}})
    .size("large", {{"steps", 100}, {"nx", 512}, {"ny", 512}, {"nz", 64}})
    .size("extralarge", {{"steps", 100}, {"nx", 1024}, {"ny", 1024}, {"nz", 128}})
    .default_size("large")
    .alias("n", {"nx", "ny", "nz"});

// mgBench's k-nearest: the distances from each pivot to each of n points in the plane.
#include <paceline/paceline.hpp>

// Of points and of pivots, all x come first, and then all y.
PACELINE_KERNEL(PivotDistances,
                (long i, long j, long count, long n, const real* pivots, const real* points,
                 real* distances),
                {
                  const real dx = pivots[i] - points[j];
                  const real dy = pivots[count + i] - points[n + j];
                  distances[i * n + j] = sqrt(dx * dx + dy * dy);
                });

template <typename Real>
void k_nearest(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long count = c.param("pivots", 1);
  auto pivots = c.input<Real>("pivots", 2 * count);
  auto points = c.input<Real>("points", 2 * n);
  auto distances = c.output<Real>("distances", count * n).terms(2);
  c.bytes((pivots.size() + points.size() + distances.size()) * sizeof(Real));

  c.reference([&] {
    c.parallel(count, [&](long i) {
      for (long j = 0; j < n; ++j) {
        distances.expected(i * n + j) =
            std::hypot(points[j] - pivots[i], points[n + j] - pivots[count + i]);
      }
    });
  });
  c.run([&] {
    paceline::launch<PivotDistances<Real>>({count, n}, count, n, pivots, points, distances);
  });
}

PACELINE_BENCHMARK(k_nearest, float, double)
    .name("k-nearest")
    .about("the distances from pivots to points")
    .size("mini", {{"n", 45}, {"pivots", 22}})
    .size("small", {{"n", 128}, {"pivots", 64}})
    .size("medium", {{"n", 1024}, {"pivots", 512}})
    .size("large", {{"n", 4096}, {"pivots", 2048}})
    .size("extralarge", {{"n", 16'384}, {"pivots", 8192}})
    .default_size("large");

// mgBench's other-nearest: for each of n points, all points in the order of their distance from it.
// Coordinates are whole numbers, so that every back end finds the same order.
#include <algorithm>
#include <paceline/paceline.hpp>
#include <vector>

PACELINE_KERNEL(SquaredDistances,
                (long i, long j, long n, const int* x, const int* y, int* squares), {
                  squares[i * n + j] =
                      (x[i] - x[j]) * (x[i] - x[j]) + (y[i] - y[j]) * (y[i] - y[j]);
                });

// A point's place in its row is the number of those before it: the nearer ones, and the equally
// near ones with a lower index.
PACELINE_LOOP(
    OrderRows, (long i, long j, long n, const int* squares, int* neighbours, real* distances),
    (k, 0, n), place,
    { place += squares[i * n + k] < squares[i * n + j] + (k < j ? 1 : 0) ? 1 : 0; },
    {
      neighbours[i * n + (long)place] = (int)j;
      distances[i * n + (long)place] = sqrt((real)squares[i * n + j]);
    });

template <typename Real>
void other_nearest(paceline::Case& c) {
  const long n = c.param("n", 2);
  auto x = c.input<int>("x", n).range(0, 2047);  // so that a squared distance is exact in f32
  auto y = c.input<int>("y", n).range(0, 2047);
  auto squares = c.scratch<int>("squares", n * n);
  auto neighbours = c.output<int>("neighbours", n * n);
  auto distances = c.output<Real>("distances", n * n);

  c.reference([&] {
    c.parallel(n, [&](long i) {
      std::vector<std::pair<long, int>> row(n);
      for (int j = 0; j < n; ++j) {
        const long dx = x[j] - x[i];
        const long dy = y[j] - y[i];
        row[j] = {dx * dx + dy * dy, j};
      }
      std::ranges::sort(row);
      for (long j = 0; j < n; ++j) {
        distances.expected(i * n + j) = std::sqrt(static_cast<double>(row[j].first));
        neighbours.expected(i * n + j) = row[j].second;
      }
    });
  });
  c.run([&] {
    paceline::launch<SquaredDistances<Real>>({n, n}, n, x, y, squares);
    paceline::launch<OrderRows<Real>>({n, n}, n, squares, neighbours, distances);
  });
}

PACELINE_BENCHMARK(other_nearest, float, double)
    .name("other-nearest")
    .about("the distances between all points, with each row in order")
    .size("mini", {{"n", 37}})
    .size("small", {{"n", 100}})
    .size("medium", {{"n", 500}})
    .size("large", {{"n", 1024}})
    .size("extralarge", {{"n", 2048}})
    .default_size("large");

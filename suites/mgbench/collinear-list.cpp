// mgBench's collinear-list: all triples of n points are tested. For each pair, the result is how
// many points are collinear with it, which is all of them if the two coincide.
#include <map>
#include <numeric>
#include <paceline/paceline.hpp>
#include <vector>

PACELINE_LOOP(
    CountCollinear, (long i, long j, long n, const real* x, const real* y, real* counts), (k, 0, n),
    count, { count += (x[j] - x[i]) * (y[k] - y[i]) == (y[j] - y[i]) * (x[k] - x[i]) ? 1 : 0; },
    { counts[i * n + j] = count; });

template <typename Whole>
void collinear_list(paceline::Case& c) {
  const long n = c.param("n", 3);
  // A lattice of about 4n places, on which some points coincide and many are in line.
  const double side = 2 * std::ceil(std::sqrt(static_cast<double>(n)));
  auto x = c.input<Whole>("x", n).range(0, side);
  auto y = c.input<Whole>("y", n).range(0, side);
  auto counts = c.output<Whole>("counts", n * n);

  // Seen from one point, those in line have the same direction in lowest terms.
  c.reference([&] {
    c.parallel(n, [&](long i) {
      using Direction = std::pair<long, long>;
      std::vector<Direction> directions;
      std::map<Direction, long> points;
      for (long j = 0; j < n; ++j) {
        const Direction step{x[j] - x[i], y[j] - y[i]};
        const long divisor =
            max(std::gcd(step.first, step.second), 1L) * (step < Direction() ? -1 : 1);
        ++points[directions.emplace_back(step.first / divisor, step.second / divisor)];
      }
      for (long j = 0; j < n; ++j) {
        counts.expected(i * n + j) =
            directions[j] == Direction() ? n : points[directions[j]] + points[Direction()];
      }
    });
  });
  c.run([&] { paceline::launch<CountCollinear<Whole>>({n, n}, n, x, y, counts); });
}

PACELINE_BENCHMARK(collinear_list, int)
    .name("collinear-list")
    .about("the collinear triples among points")
    .size("mini", {{"n", 37}})
    .size("small", {{"n", 100}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 1024}})
    .size("extralarge", {{"n", 2048}})
    .default_size("large");

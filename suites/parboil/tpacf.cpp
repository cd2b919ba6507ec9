// Parboil's tpacf: histograms of the angles between galaxies (DD), between galaxies and the points
// of random sets (DR), and within those sets (RR). Points are on a sphere of radius 2^29, in whole
// numbers, so that every back end puts a pair in the same bin.
#include <vector>

#include "../common/arrays.hpp"
#include "../common/gaussian.hpp"

constexpr long angle_bins = 22;
constexpr double sphere_radius = 0x1p29;

// Set 0 has the galaxies. Pairing 0 is DD; after it, odd ones are DR and even ones RR. A set is n
// values of x, then of y, then of z. `edges` are squared chords, padded to 31 for the bisection.
PACELINE_KERNEL(CountPairs,
                (long pairing, long i, long n, const int* points, const real* edges, real* counts),
                {
                  const long own = (pairing + 1) / 2 * 3 * n;
                  const long other = pairing % 2 == 1 ? 0 : own;
                  int found[22] = {0};  // NOLINT(modernize-avoid-c-arrays): OpenCL C has no other
                  for (long j = 0; j < (other == own ? i : n); ++j) {
                    const real dx = points[own + i] - points[other + j];
                    const real dy = points[own + n + i] - points[other + n + j];
                    const real dz = points[own + 2 * n + i] - points[other + 2 * n + j];
                    const real chord = dx * dx + dy * dy + dz * dz;
                    long bin = 0;
                    for (long leap = 16; leap > 0; leap /= 2)
                      bin += chord >= edges[bin + leap - 1] ? leap : 0;
                    ++found[bin];
                  }
                  const long histogram = pairing == 0 ? 0 : 2 - pairing % 2;
                  for (long bin = 0; bin < 22; ++bin) {
                    if (found[bin] > 0) atomic_add(&counts[22 * histogram + bin], found[bin]);
                  }
                });

// Galaxies come in clusters of 16, each of a width from 0.0003 to 0.03 radians.
inline std::vector<double> sky_points(long n, long sets, paceline::Random random) {
  std::vector<double> points((sets + 1) * 3 * n);
  paceline::suites::Point centre{};
  double width = 0;
  for (long at = 0; at < (sets + 1) * n; ++at) {
    if (at >= n || at % 16 == 0) {
      centre = paceline::suites::gaussian_point(random).unit();
      width = 3e-4 * std::pow(100, random.uniform(0, 1));
    }
    const auto [x, y, z] = paceline::suites::gaussian_point(random);
    const auto point =
        paceline::suites::Point{centre.x + width * x, centre.y + width * y, centre.z + width * z}
            .unit();
    const long first = at / n * 3 * n + at % n;
    points[first] = sphere_radius * point.x;
    points[first + n] = sphere_radius * point.y;
    points[first + 2 * n] = sphere_radius * point.z;
  }
  return points;
}

// For the reference. A point's coordinates are n apart.
inline long bin_of_pair(const int* first, const int* second, long n, std::span<const long> edges) {
  long chord = 0;
  for (long axis = 0; axis < 3 * n; axis += n) {
    const long gap = first[axis] - second[axis];
    chord += gap * gap;
  }
  long bin = angle_bins - 1;
  while (bin > 0 && chord < edges[bin - 1]) --bin;
  return bin;
}

template <typename Count>
void tpacf(paceline::Case& c) {
  const long n = c.param("n", 2);
  const long sets = c.param("sets", 1);
  auto counts = c.output<Count>("DD, DR and RR", 3 * angle_bins);
  auto points =
      paceline::suites::input_from<int>(c, "points", sky_points(n, sets, c.random("sky")));
  // Five bins to a decade, from 1 to 10,000 minutes of arc, and one beyond each end.
  auto edges = c.input<Count>("edges", 31, [](long edge) {
    const double angle =
        std::pow(10, 0.2 * static_cast<double>(edge)) / 60 * std::numbers::pi / 180;
    const double chord = sphere_radius * (edge < angle_bins - 1 ? 2 * std::sin(angle / 2) : 3);
    return chord * chord;
  });

  c.reference([&] {
    const auto places = points.initial();
    const auto limits = edges.initial();
    const auto count_pair = [&](long histogram, long first, long second) {
      const long bin = bin_of_pair(&places[first], &places[second], n, limits);
      ++counts.expected(histogram * angle_bins + bin);
    };
    for (long start = 0; start < points.size(); start += 3 * n) {
      for (long i = 0; i < n; ++i) {
        for (long j = i + 1; j < n; ++j) count_pair(start == 0 ? 0 : 2, start + i, start + j);
        for (long j = 0; start > 0 && j < n; ++j) count_pair(1, i, start + j);
      }
    }
  });
  c.run([&] {
    paceline::launch<Fill<Count>>(counts.size(), 0, counts);
    paceline::launch<CountPairs<Count>>({2 * sets + 1, n}, n, points, edges, counts);
  });
}

PACELINE_BENCHMARK(tpacf, long)
    .about("the angular correlation of galaxies")
    .size("mini", {{"n", 50}, {"sets", 2}})
    .size("small", {{"n", 487}, {"sets", 4}})
    .size("medium", {{"n", 2048}, {"sets", 10}})
    .size("large", {{"n", 4096}, {"sets", 20}})
    .size("extralarge", {{"n", 10'391}, {"sets", 100}})
    .default_size("large");

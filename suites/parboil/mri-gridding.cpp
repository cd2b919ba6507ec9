// Parboil's mri-gridding: spreads the complex samples of a radial scan over a grid of n³ cells,
// through a Kaiser-Bessel window with a radius of two cells, and adds up the weights too.
#include "../common/arrays.hpp"
#include "inputs/radial_scan.hpp"

// I0(2·sqrt(x)) - 1, to float's precision for x up to 21. Without the 1, the window ends at zero.
PACELINE_FUNCTION(real, bessel_rise, (real x), {
  real sum = 0;
  for (int k = 18; k > 0; --k) sum = x * (1 / (real)(k * k)) * (1 + sum);
  return sum;
});

// Launched over the samples and the 4³ cells round each. A cell holds two parts and a weight.
PACELINE_KERNEL(Spread,
                (long sample, long corner, long n, real shape, real scale, const real* places,
                 const real* values, real* grid),
                {
                  real squared = 0;
                  long cell = 0;
                  for (long axis = 2; axis >= 0; --axis) {
                    const real place = places[3 * sample + axis];
                    const long index = (long)place - 1 + (corner >> (2 * axis)) % 4;
                    squared += (place - (real)index) * (place - (real)index);
                    cell = cell * n + index;
                  }
                  if (squared >= 4) return;
                  const real weight = scale * bessel_rise(shape * (1 - squared / 4));
                  atomic_add(&grid[3 * cell], weight * values[2 * sample]);
                  atomic_add(&grid[3 * cell + 1], weight * values[2 * sample + 1]);
                  atomic_add(&grid[3 * cell + 2], weight);
                });

// The modified Bessel function of order zero, by its series.
inline double bessel_i0(double x) {
  double sum = 1;
  double root = 1;
  for (int k = 1; root > 1e-9; ++k) {
    root *= x / (2 * k);
    sum += root * root;
  }
  return sum;
}

template <typename Real>
void mri_gridding(paceline::Case& c) {
  const long n = c.param("n", 8);
  const long spokes = c.param("spokes", 1);
  const double beta = 9;
  const double scale = 1 / (bessel_i0(beta) - 1);
  const double centre = static_cast<double>(n) / 2;
  auto values = c.input<Real>("values", 2 * spokes * n);
  // The centre gets four or five samples of every spoke.
  auto grid = c.output<Real>("grid", 3 * n * n * n).terms(5 * spokes + 18).magnitude(0.02);
  grid.on_device();  // a size that cannot fit is refused before its scan is made
  const auto scan = paceline::suites::radial_scan(spokes * n, n, centre - 3, c.random("scan"));
  auto places = c.input<Real>("places", 3 * spokes * n, [&](long i) { return centre + scan[i]; });

  c.reference([&] {
    const auto cells = grid.expected();
    for (long sample = 0; sample < spokes * n; ++sample) {
      const paceline::suites::Point at{places[3 * sample], places[3 * sample + 1],
                                       places[3 * sample + 2]};
      for (long near = 0; near < 125; ++near) {
        const long x = std::lround(at.x) + near % 5 - 2;
        const long y = std::lround(at.y) + near / 5 % 5 - 2;
        const long z = std::lround(at.z) + near / 25 - 2;
        const double r = std::hypot(at.x - static_cast<double>(x), at.y - static_cast<double>(y),
                                    at.z - static_cast<double>(z));
        if (r >= 2) continue;
        const double weight = scale * (bessel_i0(beta * std::sqrt(1 - r * r / 4)) - 1);
        const auto cell = cells.subspan(3 * ((z * n + y) * n + x));
        cell[0] += weight * values[2 * sample];
        cell[1] += weight * values[2 * sample + 1];
        cell[2] += weight;
      }
    }
  });
  c.run([&] {
    paceline::launch<Fill<Real>>(grid.size(), 0, grid);
    paceline::launch<Spread<Real>>({spokes * n, 64}, n, beta * beta / 4, scale, places, values,
                                   grid);
  });
}

PACELINE_BENCHMARK(mri_gridding, float)
    .name("mri-gridding")
    .about("MRI samples spread over a regular grid")
    .size("mini", {{"n", 12}, {"spokes", 20}})
    .size("small", {{"n", 32}, {"spokes", 200}})
    .size("medium", {{"n", 96}, {"spokes", 1000}})
    .size("large", {{"n", 256}, {"spokes", 4000}})
    .size("extralarge", {{"n", 256}, {"spokes", 10'000}})
    .default_size("large");

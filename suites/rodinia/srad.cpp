// Rodinia's srad: speckle reducing anisotropic diffusion (Yu and Acton, 2002). An image is smoothed
// except where it varies more than its speckle does. A border pixel is its own neighbour.
#include <algorithm>
#include <numeric>
#include <vector>

#include "../common/arrays.hpp"

PACELINE_SUM(Brightness, (long at, const real* image), { return image[at]; });

PACELINE_SUM(Deviation, (long at, real pixels, const real* total, const real* image), {
  const real relative = image[at] * pixels / total[0] - 1;
  return relative * relative;
});

// `speckle` and `here` are squared coefficients of variation: the image's and the pixel's.
PACELINE_KERNEL(Diffusivity,
                (long i, long j, long rows, long columns, const real* deviations, const real* image,
                 real* diffusivity),
                {
                  const long at = i * columns + j;
                  const real north = image[i > 0 ? at - columns : at] - image[at];
                  const real south = image[i + 1 < rows ? at + columns : at] - image[at];
                  const real west = image[j > 0 ? at - 1 : at] - image[at];
                  const real east = image[j + 1 < columns ? at + 1 : at] - image[at];
                  const real squares = north * north + south * south + west * west + east * east;
                  const real bend = (north + south + west + east) / 4;
                  const real mean = image[at] + bend;
                  const real here = (squares / 2 - bend * bend) / (mean * mean);
                  const real speckle = deviations[0] / (real)(rows * columns);
                  const real excess = max(here - speckle, (real)0) / (speckle * (1 + speckle));
                  diffusivity[at] = 1 / (1 + excess);
                });

// A face has the diffusivity of the pixel to its south or east.
PACELINE_KERNEL(Diffuse,
                (long i, long j, long rows, long columns, real rate, const real* diffusivity,
                 const real* from, real* to),
                {
                  const long at = i * columns + j;
                  const long south = i + 1 < rows ? at + columns : at;
                  const long east = j + 1 < columns ? at + 1 : at;
                  const real north_and_west = (from[i > 0 ? at - columns : at] - from[at]) +
                                              (from[j > 0 ? at - 1 : at] - from[at]);
                  to[at] = from[at] + rate * (diffusivity[at] * north_and_west +
                                              diffusivity[south] * (from[south] - from[at]) +
                                              diffusivity[east] * (from[east] - from[at]));
                });

constexpr double diffusion_rate = 0.125;  // a quarter of the time step

// The reference's step, in the paper's own terms, and by what crosses each face.
inline void reduce_speckle(long rows, long columns, std::span<double> image) {
  const auto pixels = static_cast<double>(image.size());
  const double mean = std::accumulate(image.begin(), image.end(), 0.0) / pixels;
  double variance = 0;
  for (const double value : image) variance += (value - mean) * (value - mean) / pixels;
  const double speckle = variance / (mean * mean);

  const std::vector<double> before(image.begin(), image.end());
  const auto pixel = [&](long i, long j) {
    return before[std::clamp(i, 0L, rows - 1) * columns + std::clamp(j, 0L, columns - 1)];
  };
  for (long i = 0; i < rows; ++i) {
    for (long j = 0; j < columns; ++j) {
      const double own = pixel(i, j);
      double gradient = 0;  // squared, and like the Laplacian relative to the pixel
      double laplacian = 0;
      for (const double other :
           {pixel(i - 1, j), pixel(i + 1, j), pixel(i, j - 1), pixel(i, j + 1)}) {
        gradient += (other - own) * (other - own) / (own * own);
        laplacian += (other - own) / own;
      }
      const double here =
          (gradient / 2 - laplacian * laplacian / 16) / ((1 + laplacian / 4) * (1 + laplacian / 4));
      const double share =
          diffusion_rate *
          std::clamp(1 / (1 + (here - speckle) / (speckle * (1 + speckle))), 0.0, 1.0);
      const double from_north = share * (pixel(i - 1, j) - own);
      const double from_west = share * (pixel(i, j - 1) - own);
      image[i * columns + j] += from_north + from_west;
      if (i > 0) image[(i - 1) * columns + j] -= from_north;
      if (j > 0) image[i * columns + j - 1] -= from_west;
    }
  }
}

template <typename Real>
void srad(paceline::Case& c) {
  const long rows = c.param("rows", 2);
  const long columns = c.param("columns", 2);
  const long steps = c.param("steps", 1);
  // Bright and dark squares of 16 pixels, under multiplicative noise.
  auto image = c.in_out<Real>("image", rows * columns, [&](long at, paceline::Random& random) {
    return ((at / columns / 16 + at % columns / 16) % 2 == 0 ? 1 : 2) * random.uniform(0.5, 1.5);
  });
  image.terms(16 * steps);
  auto spare = c.scratch<Real>("spare", rows * columns);
  auto diffusivity = c.scratch<Real>("diffusivity", rows * columns);
  auto total = c.scratch<Real>("total", 1);
  auto deviations = c.scratch<Real>("deviations", 1);
  c.bytes(2 * steps * rows * columns * sizeof(Real));

  c.reference([&] {
    for (long step = 0; step < steps; ++step) reduce_speckle(rows, columns, image.expected());
  });
  c.run([&] {
    paceline::suites::alternate(steps, image, spare, [&](const auto& from, const auto& to) {
      paceline::sum<Brightness<Real>>(rows * columns, total, from);
      paceline::sum<Deviation<Real>>(rows * columns, deviations, rows * columns, total, from);
      paceline::launch<Diffusivity<Real>>({rows, columns}, rows, columns, deviations, from,
                                          diffusivity);
      paceline::launch<Diffuse<Real>>({rows, columns}, rows, columns, diffusion_rate, diffusivity,
                                      from, to);
    });
  });
}

PACELINE_BENCHMARK(srad, float, double)
    .about("removing the speckle of an ultrasound image")
    .size("mini", {{"rows", 24}, {"columns", 37}, {"steps", 3}})
    .size("small", {{"rows", 70}, {"columns", 64}, {"steps", 10}})
    .size("medium", {{"rows", 256}, {"columns", 256}, {"steps", 50}})
    .size("large", {{"rows", 502}, {"columns", 458}, {"steps", 100}})
    .size("extralarge", {{"rows", 2048}, {"columns", 2048}, {"steps", 100}})
    .default_size("large")
    .alias("n", {"rows", "columns"});

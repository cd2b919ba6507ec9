// A layer of an image classifier: 3 × 3 filters over all channels, a bias, ReLU, and the maximum of
// each 2 × 2 pixels. Arrays are ordered by image, channel, row and column. An image has a margin of
// one pixel round its side × side.
#include <algorithm>
#include <vector>

#include "../common/arrays.hpp"

// Launched over images, filters and pixels.
PACELINE_LOOP(
    Filter,
    (long image, long filter, long pixel, long filters, long channels, long side, const real* x,
     const real* weights, const real* biases, real* maps),
    (channel, 0, channels), sum,
    {
      PACELINE_GLOBAL const real* w = weights + 9 * (filter * channels + channel);
      PACELINE_GLOBAL const real* top =
          x + (image * channels + channel) * (side + 2) * (side + 2) + pixel;
      PACELINE_GLOBAL const real* middle = top + side + 2;
      PACELINE_GLOBAL const real* bottom = middle + side + 2;
      sum += w[0] * top[0] + w[1] * top[1] + w[2] * top[2] + w[3] * middle[0] + w[4] * middle[1] +
             w[5] * middle[2] + w[6] * bottom[0] + w[7] * bottom[1] + w[8] * bottom[2];
    },
    { maps[(image * filters + filter) * side * (side + 2) + pixel] = sum + biases[filter]; });

// Launched over the maps of all images, and the rows and columns of the result.
PACELINE_KERNEL(Pool, (long map, long i, long j, long side, const real* maps, real* y), {
  PACELINE_GLOBAL const real* top = maps + (map * side + 2 * i) * (side + 2) + 2 * j;
  const real largest = max(max(top[0], top[1]), max(top[side + 2], top[side + 3]));
  y[(map * (side / 2) + i) * (side / 2) + j] = max(largest, (real)0);
});

template <typename Real>
void convolution(paceline::Case& c) {
  using paceline::suites::around_zero;
  const long images = c.param("images", 1);
  const long channels = c.param("channels", 1);
  const long filters = c.param("filters", 1);
  const long side = c.param("side", 2);
  const long wide = side + 2;
  const long half = side / 2;
  auto x = c.input<Real>("x", images * channels * wide * wide, around_zero(1));
  // So that a sum has a deviation of 1.
  auto weights = c.input<Real>("weights", filters * channels * 9,
                               around_zero(1 / std::sqrt(static_cast<double>(channels))));
  auto biases = c.input<Real>("biases", filters, around_zero(0.5));
  // A map's rows are as wide as an image's, so that neighbouring threads read neighbouring pixels.
  auto maps = c.scratch<Real>("maps", images * filters * side * wide);
  auto y = c.output<Real>("y", images * filters * half * half).terms(9 * channels).magnitude(1);
  c.bytes((x.size() + weights.size() + y.size()) * sizeof(Real));
  c.flops(18 * images * filters * channels * side * side);

  c.reference([&] {
    const auto pixels = x.initial();
    const auto pooled = y.expected();
    c.parallel(images * filters, [&](long map) {
      std::vector<double> sums(side * side, biases[map % filters]);
      for (long tap = 0; tap < 9 * channels; ++tap) {
        const double weight = weights[map % filters * 9 * channels + tap];
        const long corner =
            ((map / filters * channels + tap / 9) * wide + tap / 3 % 3) * wide + tap % 3;
        for (long i = 0; i < side; ++i) {
          for (long j = 0; j < side; ++j)
            sums[i * side + j] += weight * pixels[corner + i * wide + j];
        }
      }
      for (long at = 0; at < 4 * half * half; ++at) {
        const long i = at / (2 * half);
        const long j = at % (2 * half);
        double& largest = pooled[(map * half + i / 2) * half + j / 2];
        largest = std::max(largest, sums[i * side + j]);
      }
    });
  });
  c.run([&] {
    paceline::launch<Filter<Real>>({images, filters, side * wide - 2}, filters, channels, side, x,
                                   weights, biases, maps);
    paceline::launch<Pool<Real>>({images * filters, half, half}, side, maps, y);
  });
}

PACELINE_BENCHMARK(convolution, float)
    .about("a convolution layer with ReLU and pooling")
    .size("mini", {{"images", 2}, {"channels", 3}, {"filters", 5}, {"side", 11}})
    .size("small", {{"images", 3}, {"channels", 8}, {"filters", 12}, {"side", 16}})
    .size("medium", {{"images", 16}, {"channels", 32}, {"filters", 32}, {"side", 32}})
    .size("large", {{"images", 64}, {"channels", 64}, {"filters", 64}, {"side", 32}})
    .size("extralarge", {{"images", 128}, {"channels", 128}, {"filters", 128}, {"side", 56}})
    .default_size("large");

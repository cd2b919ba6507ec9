// Sobel's edge filter: the length of the gradient at each inner pixel of a grey image, up to 255.
#include <algorithm>
#include <array>
#include <paceline/paceline.hpp>

// The root of a whole number is never so near to a half that f32 could round it the wrong way.
PACELINE_KERNEL(Gradient, (long i, long j, long columns, const real* image, real* edges), {
  PACELINE_GLOBAL const real* top = image + i * columns + j;
  PACELINE_GLOBAL const real* middle = top + columns;
  PACELINE_GLOBAL const real* bottom = middle + columns;
  const int across = top[2] - top[0] + 2 * (middle[2] - middle[0]) + bottom[2] - bottom[0];
  const int down = bottom[0] - top[0] + 2 * (bottom[1] - top[1]) + bottom[2] - top[2];
  const float length = sqrt((float)min(across * across + down * down, 255 * 255));
  edges[i * (columns - 2) + j] = (real)(length + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
});

template <typename Pixel>
void sobel(paceline::Case& c) {
  const long rows = c.param("rows", 3);
  const long columns = c.param("columns", 3);
  // Squares of 8 pixels, under noise.
  auto image =
      c.input<Pixel>("image", rows * columns, [columns](long at, paceline::Random& random) {
        return (at / columns / 8 + at % columns / 8) % 3 * 45 + random.integer(0, 40);
      });
  auto edges = c.output<Pixel>("edges", (rows - 2) * (columns - 2));
  c.bytes(image.size() + edges.size());

  c.reference([&] {
    const auto pixels = image.initial();
    const auto lengths = edges.expected();
    c.parallel(rows - 2, [&](long i) {
      constexpr std::array smooth{1, 2, 1};
      constexpr std::array slope{-1, 0, 1};
      for (long j = 0; j < columns - 2; ++j) {
        double across = 0;
        double down = 0;
        for (long tap = 0; tap < 9; ++tap) {
          const int pixel = pixels[(i + tap / 3) * columns + j + tap % 3];
          across += smooth[tap / 3] * slope[tap % 3] * pixel;
          down += slope[tap / 3] * smooth[tap % 3] * pixel;
        }
        lengths[i * (columns - 2) + j] =
            std::min(std::lround(std::sqrt(across * across + down * down)), 255L);
      }
    });
  });
  c.run([&] { paceline::launch<Gradient<Pixel>>({rows - 2, columns - 2}, columns, image, edges); });
}

PACELINE_BENCHMARK(sobel, uint8_t)
    .about("Sobel's edge filter")
    .size("mini", {{"rows", 30}, {"columns", 43}})
    .size("small", {{"rows", 120}, {"columns", 131}})
    .size("medium", {{"rows", 1080}, {"columns", 1920}})
    .size("large", {{"rows", 4096}, {"columns", 8192}})
    .size("extralarge", {{"rows", 32'768}, {"columns", 32'768}})
    .default_size("large")
    .alias("n", {"rows", "columns"});

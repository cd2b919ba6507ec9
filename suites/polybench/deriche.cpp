// PolyBench's deriche: Deriche's recursive smoothing of an image, along both axes. Its impulse
// response is k·(alpha·|d| + 1)·exp(-alpha·|d|) at the distance d.
#include <paceline/paceline.hpp>
#include <vector>

// Each thread filters one column, so that neighbouring threads read neighbouring pixels.
PACELINE_LOOP(FilterDown,
              (long j, long rows, long columns, real a1, real a2, real b1, real b2, const real* x,
               real* y),
              (i, 0, rows), last,
              {
                const long at = i * columns + j;
                last = a1 * x[at] + b1 * last;
                if (i > 0) last += a2 * x[at - columns];
                if (i > 1) last += b2 * y[at - 2 * columns];
                y[at] = last;
              },
              {});

PACELINE_LOOP(FilterUp,
              (long j, long rows, long columns, real a3, real a4, real b1, real b2, const real* x,
               real* y),
              (done, 0, rows), last,
              {
                const long at = (rows - 1 - done) * columns + j;
                if (done > 0) last = a3 * x[at + columns] + b1 * last;
                if (done > 1) last += a4 * x[at + 2 * columns] + b2 * y[at + 2 * columns];
                y[at] = last;
              },
              {});

// Launched over the rows and columns of `to`.
PACELINE_KERNEL(AddAndTurn,
                (long i, long j, long rows, long columns, const real* down, const real* up,
                 real* to),
                { to[i * columns + j] = down[j * rows + i] + up[j * rows + i]; });

template <typename Real>
void deriche(paceline::Case& c) {
  const long w = c.param("w", 1);
  const long h = c.param("h", 1);
  const double alpha = 0.25;
  const double decay = std::exp(-alpha);
  const double k = (1 - decay) * (1 - decay) / (1 + 2 * alpha * decay - decay * decay);
  const double gain = 1 / ((1 - decay) * (1 - decay));  // of the recursion, on each rounding error
  auto image = c.input<Real>("image", h * w);
  auto smoothed = c.output<Real>("smoothed", h * w).terms(2 * gain * gain);
  auto downward = c.scratch<Real>("downward", h * w);
  auto upward = c.scratch<Real>("upward", h * w);
  c.flops(30 * h * w);

  // Convolution with the impulse response, which is below 1e-18 from a distance of 180.
  c.reference([&] {
    const auto convolve = [&](auto from, std::span<double> to, long down, long across) {
      c.parallel(h, [&](long i) {
        for (long d = -180; d <= 180; ++d) {
          const double distance = std::abs(static_cast<double>(d));
          const double weight = k * (alpha * distance + 1) * std::exp(-alpha * distance);
          const long row = i + d * down;
          const long shift = d * across;
          if (row < 0 || row >= h) continue;
          for (long j = max(0L, -shift); j < min(w, w - shift); ++j) {
            to[i * w + j] += weight * from[row * w + j + shift];
          }
        }
      });
    };
    std::vector<double> along_rows(h * w);
    convolve(image.initial(), along_rows, 0, 1);
    convolve(std::span(along_rows), smoothed.expected(), 1, 0);
  });

  const auto filter_and_turn = [&](long rows, long columns, const paceline::Buffer<Real>& from) {
    const double b1 = 2 * decay;
    const double b2 = -decay * decay;
    paceline::launch<FilterDown<Real>>(columns, rows, columns, k, k * decay * (alpha - 1), b1, b2,
                                       from, downward);
    paceline::launch<FilterUp<Real>>(columns, rows, columns, k * decay * (alpha + 1), k * b2, b1,
                                     b2, from, upward);
    paceline::launch<AddAndTurn<Real>>({columns, rows}, columns, rows, downward, upward, smoothed);
  };
  c.run([&] {
    filter_and_turn(h, w, image);
    filter_and_turn(w, h, smoothed);
  });
}

PACELINE_BENCHMARK(deriche, float, double)
    .about("a recursive smoothing filter on an image")
    .size("mini", {{"w", 64}, {"h", 64}})
    .size("small", {{"w", 192}, {"h", 128}})
    .size("medium", {{"w", 720}, {"h", 480}})
    .size("large", {{"w", 4096}, {"h", 2160}})
    .size("extralarge", {{"w", 7680}, {"h", 4320}})
    .default_size("large")
    .alias("n", {"w", "h"});

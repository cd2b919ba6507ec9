// PolyBench/GPU's 3dconv: a 3 × 3 × 3 filter over the inner points of a volume.
#include <paceline/paceline.hpp>

PACELINE_FUNCTION(real, three_taps, (const real* weights, const real* row),
                  { return weights[0] * row[0] + weights[1] * row[1] + weights[2] * row[2]; });

PACELINE_KERNEL(
    Convolve,
    (long i, long j, long k, long nj, long nk, const real* weights, const real* a, real* b), {
      real sum = 0;
      for (long di = 0; di < 3; ++di) {
        for (long dj = 0; dj < 3; ++dj) {
          sum += three_taps(weights + 9 * di + 3 * dj, a + ((i + di) * nj + j + dj) * nk + k);
        }
      }
      b[(i * (nj - 2) + j) * (nk - 2) + k] = sum;
    });

template <typename Real>
void convolve_3d(paceline::Case& c) {
  const long ni = c.param("ni", 3);
  const long nj = c.param("nj", 3);
  const long nk = c.param("nk", 3);
  auto weights = c.input<Real>("weights", 27);
  auto a = c.input<Real>("A", ni * nj * nk);
  auto b = c.output<Real>("B", (ni - 2) * (nj - 2) * (nk - 2)).terms(27);
  c.bytes((a.size() + b.size()) * sizeof(Real));

  c.reference([&] {
    const auto volume = a.initial();
    c.parallel((ni - 2) * (nj - 2), [&](long line) {
      const auto sums = b.expected().subspan(line * (nk - 2), nk - 2);
      const long corner = (line / (nj - 2) * nj + line % (nj - 2)) * nk;
      for (long tap = 0; tap < 27; ++tap) {
        const long start = corner + (tap / 9 * nj + tap / 3 % 3) * nk + tap % 3;
        const double weight = weights[tap];
        for (long k = 0; k < nk - 2; ++k) sums[k] += weight * volume[start + k];
      }
    });
  });
  c.run([&] { paceline::launch<Convolve<Real>>({ni - 2, nj - 2, nk - 2}, nj, nk, weights, a, b); });
}

PACELINE_BENCHMARK(convolve_3d, float, double)
    .name("3dconv")
    .about("a 3 x 3 x 3 convolution")
    .size("mini", {{"ni", 10}, {"nj", 11}, {"nk", 12}})
    .size("small", {{"ni", 24}, {"nj", 26}, {"nk", 28}})
    .size("medium", {{"ni", 90}, {"nj", 100}, {"nk", 110}})
    .size("large", {{"ni", 256}, {"nj", 256}, {"nk", 256}})
    .size("extralarge", {{"ni", 512}, {"nj", 512}, {"nk", 512}})
    .default_size("large")
    .alias("n", {"ni", "nj", "nk"});

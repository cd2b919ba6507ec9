// PolyBench/GPU's 2dconv: a 3 × 3 filter over the inner points of an image.
#include <paceline/paceline.hpp>

PACELINE_KERNEL(Convolve, (long i, long j, long nj, const real* weights, const real* a, real* b), {
  real sum = 0;
  for (long di = 0; di < 3; ++di) {
    for (long dj = 0; dj < 3; ++dj) sum += weights[3 * di + dj] * a[(i + di) * nj + j + dj];
  }
  b[i * (nj - 2) + j] = sum;
});

template <typename Real>
void convolve_2d(paceline::Case& c) {
  const long ni = c.param("ni", 3);
  const long nj = c.param("nj", 3);
  auto weights = c.input<Real>("weights", 9);
  auto a = c.input<Real>("A", ni * nj);
  auto b = c.output<Real>("B", (ni - 2) * (nj - 2)).terms(9);
  c.bytes((a.size() + b.size()) * sizeof(Real));

  c.reference([&] {
    c.parallel(ni - 2, [&](long i) {
      for (long tap = 0; tap < 9; ++tap) {
        const long start = (i + tap / 3) * nj + tap % 3;
        for (long j = 0; j < nj - 2; ++j)
          b.expected(i * (nj - 2) + j) += weights[tap] * a[start + j];
      }
    });
  });
  c.run([&] { paceline::launch<Convolve<Real>>({ni - 2, nj - 2}, nj, weights, a, b); });
}

PACELINE_BENCHMARK(convolve_2d, float, double)
    .name("2dconv")
    .about("a 3 x 3 convolution")
    .size("mini", {{"ni", 30}, {"nj", 40}})
    .size("small", {{"ni", 120}, {"nj", 130}})
    .size("medium", {{"ni", 1000}, {"nj", 1100}})
    .size("large", {{"ni", 4096}, {"nj", 4096}})
    .size("extralarge", {{"ni", 8192}, {"nj", 8192}})
    .default_size("large")
    .alias("n", {"ni", "nj"});

// Rows of a support vector machine's kernel matrix, which are most of the work of training it:
// exp(-gamma·|u - v|²) between each of some chosen samples u and all n samples v.
#include <paceline/paceline.hpp>
#include <vector>

// Feature f of sample j is at f * n + j.
PACELINE_LOOP(
    KernelRows,
    (long row, long j, long n, long features, real gamma, const int* chosen, const real* samples,
     real* rows),
    (f, 0, features), squares,
    {
      const real difference = samples[f * n + chosen[row]] - samples[f * n + j];
      squares += difference * difference;
    },
    { rows[row * n + j] = exp(-gamma * squares); });

template <typename Real>
void svm(paceline::Case& c) {
  const long n = c.param("n", 1);
  const long features = c.param("features", 1);
  const long count = c.param("rows", 1);
  if (n >= 1L << 31) paceline::Case::refuse("n must be below 2^31");
  const auto gamma =
      static_cast<Real>(6.0 / static_cast<double>(features));  // a typical exponent is -1
  auto samples = c.input<Real>("samples", features * n).range(0, 1);
  auto chosen = c.input<int>("chosen", count,
                             [n](paceline::Random& random) { return random.integer(0, n - 1); });
  auto rows = c.output<Real>("rows", count * n).terms(features + 16);
  c.bytes((samples.size() + rows.size()) * sizeof(Real));
  c.flops(3 * count * n * features);

  // By |u|² + |v|² - 2 u·v.
  c.reference([&] {
    const auto values = samples.initial();
    std::vector<double> norms(n);
    for (long at = 0; at < features * n; ++at) norms[at % n] += samples[at] * samples[at];
    c.parallel(count, [&](long row) {
      std::vector<double> products(n);
      for (long f = 0; f < features; ++f) {
        const double own = samples[f * n + chosen[row]];
        for (long j = 0; j < n; ++j) products[j] += own * values[f * n + j];
      }
      for (long j = 0; j < n; ++j) {
        rows.expected(row * n + j) =
            std::exp(gamma * (2 * products[j] - norms.at(chosen[row]) - norms[j]));
      }
    });
  });
  c.run([&] {
    paceline::launch<KernelRows<Real>>({count, n}, n, features, gamma, chosen, samples, rows);
  });
}

PACELINE_BENCHMARK(svm, float)
    .about("rows of a support vector machine's kernel matrix")
    .size("mini", {{"n", 101}, {"features", 9}, {"rows", 5}})
    .size("small", {{"n", 1000}, {"features", 30}, {"rows", 16}})
    .size("medium", {{"n", 8000}, {"features", 123}, {"rows", 64}})
    .size("large", {{"n", 32'561}, {"features", 123}, {"rows", 256}})
    .size("extralarge", {{"n", 250'000}, {"features", 300}, {"rows", 512}})
    .default_size("large");

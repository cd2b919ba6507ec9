// PolyBench's durbin: the Levinson-Durbin recursion, which solves T·y = -r. T is the symmetric
// Toeplitz matrix whose first row is 1, r[0], ..., r[n - 2].
#include "../common/arrays.hpp"

PACELINE_SUM(Prediction, (long i, long k, const real* r, const real* y),
             { return r[k - 1 - i] * y[i]; });

// From the solution of order k to that of order k + 1. errors[k] is the error of order k.
PACELINE_KERNEL(Extend,
                (long i, long k, const real* r, const real* prediction, real* errors, const real* y,
                 real* next),
                {
                  const real error = k == 0 ? 1 : errors[k];
                  const real alpha = -(r[k] + prediction[0]) / error;
                  if (i < k) {
                    next[i] = y[i] + alpha * y[k - 1 - i];
                  } else {
                    next[k] = alpha;
                    errors[k + 1] = (1 - alpha * alpha) * error;
                  }
                });

template <typename Real>
void durbin(paceline::Case& c) {
  const long n = c.param("n", 1);
  const double size = 0.125 / std::sqrt(static_cast<double>(n));  // T is within 0.5 of the identity
  auto r = c.input<Real>("r", n, paceline::suites::around_zero(size));
  auto y = c.output<Real>("y", n).terms(n).magnitude(size);
  auto spare = c.scratch<Real>("spare", n);
  auto errors = c.scratch<Real>("errors", n + 1);
  auto prediction = c.scratch<Real>("prediction", 1);
  c.flops(2 * n * (n - 1));

  // Gauss-Seidel sweeps, each of which at least halves the error.
  c.reference([&] {
    const auto row = r.initial();
    const auto solution = y.expected();
    for (int sweep = 0; sweep < 64; ++sweep) {
      for (long i = 0; i < n; ++i) {
        double sum = 0;
        for (long j = 0; j < i; ++j) sum += row[i - j - 1] * solution[j];
        for (long j = i + 1; j < n; ++j) sum += row[j - i - 1] * solution[j];
        solution[i] = -row[i] - sum;
      }
    }
  });
  c.run([&] {
    for (long k = 0; k < n; ++k) {
      const bool ends_in_y = (n - k) % 2 == 1;
      const auto& from = ends_in_y ? spare : y;
      paceline::sum<Prediction<Real>>(k, prediction, k, r, from);
      paceline::launch<Extend<Real>>(k + 1, k, r, prediction, errors, from, ends_in_y ? y : spare);
    }
  });
}

PACELINE_BENCHMARK(durbin, float, double)
    .about("solves a Toeplitz system")
    .size("mini", {{"n", 40}})
    .size("small", {{"n", 120}})
    .size("medium", {{"n", 400}})
    .size("large", {{"n", 2000}})
    .size("extralarge", {{"n", 4000}})
    .default_size("large");

// Right kernels whose arithmetic is awkward: narrow domains, cancellation, overflow and long sums.
#include <array>

#include "kernels.hpp"
#include "problems.hpp"

using namespace corpus;

PACELINE_KERNEL(Root, (long i, const real* x, real* y), { y[i] = sqrt(x[i]); });
PACELINE_KERNEL(Logarithm, (long i, const real* x, real* y), { y[i] = log(x[i]); });
PACELINE_KERNEL(Exponential, (long i, const real* x, real* y), { y[i] = exp(x[i]); });
PACELINE_KERNEL(Sigmoid, (long i, const real* x, real* y), { y[i] = 1 / (1 + exp(-x[i])); });
PACELINE_KERNEL(Invert, (long i, const real* x, real* y), { y[i] = 1000 / x[i]; });

#define ELEMENTWISE(label, Kernel, T, formula)                                               \
  void label(Case& c) {                                                                      \
    const auto p = each_element<T>(c, [](auto x) { return formula; });                       \
    c.run([&] { launch<Kernel<T>>(n, p.x, p.y); }); /* NOLINT(bugprone-macro-parentheses) */ \
  }                                                                                          \
  PACELINE_BENCHMARK(label)

ELEMENTWISE(right_sqrt, Root, float, std::sqrt(x)).about("has no value below 0");
ELEMENTWISE(right_log, Logarithm, double, std::log(x))
    .about("has no value below 0, and a pole at 0");
ELEMENTWISE(right_exp, Exponential, float, std::exp(x))
    .about("overflows and underflows in f32 long before its reference");
ELEMENTWISE(right_sigmoid, Sigmoid, float, 1 / (1 + std::exp(-x)))
    .about("its exp overflows, harmlessly");
ELEMENTWISE(right_division, Invert, float, 1000 / x).about("has a pole at 0");
ELEMENTWISE(right_integer_division, Invert, int, 1000 / x)
    .about("traps at 0, in the reference too");

void right_newton_reference(Case& c) {
  const auto p = each_element<float>(c, [](double x) {
    double root = 1;
    while (std::abs(root * root - x) > 1e-14) root = (root + x / root) / 2;
    return root;
  });
  c.run([&] { launch<Root<float>>(n, p.x, p.y); });
}
PACELINE_BENCHMARK(right_newton_reference)
    .about("its reference iterates to convergence, which negative or large values never reach");

PACELINE_KERNEL(Curvature, (long i, const real* x, real* y),
                { y[i] = x[i] - 2 * x[i + 1] + x[i + 2]; });

void right_differences(Case& c) {
  auto x = c.input<float>("x", n + 2);
  auto y = c.output<float>("y", n).magnitude(2);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = x[i] - 2 * x[i + 1] + x[i + 2];
  });
  c.run([&] { launch<Curvature<float>>(n, x, y); });
}
PACELINE_BENCHMARK(right_differences).about("second differences, which cancel");

PACELINE_KERNEL(Normalise, (long i, long width, const real* x, real* variances, real* y), {
  PACELINE_GLOBAL const real* row = x + i * width;
  real mean = 0;
  for (long k = 0; k < width; ++k) mean += row[k];
  mean /= (real)width;
  real squares = 0;
  for (long k = 0; k < width; ++k) squares += (row[k] - mean) * (row[k] - mean);
  variances[i] = squares / (real)width;
  for (long k = 0; k < width; ++k) y[i * width + k] = (row[k] - mean) / sqrt(variances[i] + 1e-5F);
});

struct Moments {
  Moments(const Buffer<float>& x, long row) {
    const auto values = x.initial().subspan(row * columns, columns);
    for (const double value : values) mean += value / columns;
    for (const double value : values) variance += (value - mean) * (value - mean) / columns;
  }

  double mean = 0;
  double variance = 0;
};

void right_variance(Case& c) {
  auto x = c.input<float>("x", rows * columns);
  auto y = c.output<float>("y", rows).terms(columns);
  auto normalised = c.scratch<float>("normalised", rows * columns);
  c.reference([&] {
    for (long i = 0; i < rows; ++i) y.expected(i) = Moments(x, i).variance;
  });
  c.run([&] { launch<Normalise<float>>(rows, columns, x, y, normalised); });
}
PACELINE_BENCHMARK(right_variance).about("subtracts a rounded mean from each value");

void right_layer_norm(Case& c) {
  auto x = c.input<float>("x", rows * columns);
  auto y = c.output<float>("y", rows * columns).terms(columns).magnitude(1);
  auto variances = c.scratch<float>("variances", rows);
  c.reference([&] {
    for (long at = 0; at < rows * columns; ++at) {
      const Moments row(x, at / columns);
      y.expected(at) = (x[at] - row.mean) / std::sqrt(row.variance + 1e-5);
    }
  });
  c.run([&] { launch<Normalise<float>>(rows, columns, x, variances, y); });
}
PACELINE_BENCHMARK(right_layer_norm).about("values near the mean cancel");

PACELINE_KERNEL(Share, (long i, const real* x, const real* total, real* y),
                { y[i] = x[i] / total[0]; });

void right_share_of_sum(Case& c) {
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n).terms(n);
  auto total = c.scratch<float>("total", 1);
  c.reference([&] {
    double sum = 0;
    for (long i = 0; i < n; ++i) sum += x[i];
    for (long i = 0; i < n; ++i) y.expected(i) = x[i] / sum;
  });
  c.run([&] {
    paceline::sum<Total<float>>(n, total, x);
    launch<Share<float>>(n, x, total, y);
  });
}
PACELINE_BENCHMARK(right_share_of_sum).about("divides by a sum that mixed signs bring near 0");

PACELINE_KERNEL(Softmax, (long i, long width, const real* x, real* logs, real* y), {
  PACELINE_GLOBAL const real* row = x + i * width;
  real top = row[0];
  for (long k = 1; k < width; ++k) top = max(top, row[k]);
  real total = 0;
  for (long k = 0; k < width; ++k) total += exp(row[k] - top);
  for (long k = 0; k < width; ++k) y[i * width + k] = exp(row[k] - top) / total;
  logs[i] = top + log(total);
});

template <typename T>
void softmax(Case& c) {
  const auto p = row_softmax<T>(c);
  auto logs = c.scratch<T>("logs", rows);
  c.run([&] { launch<Softmax<T>>(rows, columns, p.x, logs, p.y); });
}
PACELINE_BENCHMARK(softmax, float)
    .name("right_softmax_f32")
    .about("on large inputs, most of its results underflow");
PACELINE_BENCHMARK(softmax, double)
    .name("right_softmax_f64")
    .about("is no less exact than its reference");

void right_logsumexp(Case& c) {
  const auto p = each_row<float>(c, rows, columns, [](double a, double b) {
    return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
  });
  p.y.terms(columns);
  auto shares = c.scratch<float>("shares", rows * columns);
  c.run([&] { launch<Softmax<float>>(rows, columns, p.x, p.y, shares); });
}
PACELINE_BENCHMARK(right_logsumexp).about("its maximum and its logarithm may cancel");

PACELINE_KERNEL(AddInOrder, (long i, long count, const real* x, real* y), {
  real total = 0;
  for (long k = 0; k < count; ++k) total += x[k];
  y[i] = total;
});

void right_naive_sum(Case& c) {
  const auto p = row_sums(c, 1, 200'003);
  c.run([&] { launch<AddInOrder<float>>(1, p.x.size(), p.x, p.y); });
}
PACELINE_BENCHMARK(right_naive_sum).about("adds 200,000 terms into one float");

void right_naive_squares(Case& c) {
  const auto p = sum_of_squares(c, 50'021);
  c.run([&] { launch<Multiply<float>>(1, p.x.size(), 0, 1, p.x, p.x, p.y); });
}
PACELINE_BENCHMARK(right_naive_squares).about("adds 50,000 squares into one float");

void right_long_sum(Case& c) {
  const auto p = row_sums(c, 1, 3'000'017);
  c.run([&] { paceline::sum<Total<float>>(p.x.size(), p.y, p.x); });
}
PACELINE_BENCHMARK(right_long_sum).about("three million terms, in the back end's own order");

void right_atomic_sums(Case& c) {
  const auto p = row_sums(c, 3, n);
  c.run([&] {
    launch<Fill<float>>(3, 0, p.y);
    launch<AddToRows<float>>({3, n}, n, p.x, p.y);
  });
}
PACELINE_BENCHMARK(right_atomic_sums).about("the order of its terms differs from call to call");

PACELINE_KERNEL(Nearest, (long i, const real* points, const real* centres, int* nearest), {
  real least = 0;
  for (int centre = 0; centre < 8; ++centre) {
    real squared = 0;
    for (int k = 0; k < 4; ++k) {
      const real apart = points[4 * i + k] - centres[4 * centre + k];
      squared += apart * apart;
    }
    if (centre > 0 && squared >= least) continue;
    least = squared;
    nearest[i] = centre;
  }
});

void right_nearest_centre(Case& c) {
  auto points = c.input<float>("points", 4 * n);
  auto centres = c.input<float>("centres", 4L * 8);
  auto nearest = c.output<int>("nearest", n);
  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      std::array<double, 8> squared{};
      for (long at = 0; at < centres.size(); ++at) {
        squared.at(at / 4) += std::pow(points[4 * i + at % 4] - centres[at], 2);
      }
      nearest.expected(i) = static_cast<int>(std::ranges::min_element(squared) - squared.begin());
    }
  });
  c.run([&] { launch<Nearest<float>>(n, points, centres, nearest); });
}
PACELINE_BENCHMARK(right_nearest_centre).about("rounding decides near ties among far centres");

PACELINE_KERNEL(RootAndResidual, (long i, const real* x, real* y, real* residual), {
  y[i] = sqrt(x[i]);
  residual[i] = y[i] * y[i] / x[i] - 1;
});

void right_residual(Case& c) {
  auto x = c.input<float>("x", n);
  auto y = c.output<float>("y", n);
  auto residual = c.output<float>("residual", n).tolerance(0, 1e-5);
  c.reference([&] {
    for (long i = 0; i < n; ++i) {
      y.expected(i) = std::sqrt(x[i]);
      residual.expected(i) = y.expected(i) * y.expected(i) / x[i] - 1;
    }
  });
  c.run([&] { launch<RootAndResidual<float>>(n, x, y, residual); });
}
PACELINE_BENCHMARK(right_residual).about("one output is all but zero, so zeros pass for it");

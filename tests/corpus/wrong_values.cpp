// Wrong kernels that easy inputs, a zeroed output, a long sum or a wide tolerance would hide.
#include "kernels.hpp"
#include "problems.hpp"

using namespace corpus;

template <typename T>
void relu_as_copy(Case& c) {
  const auto p = each_element<T>(c, [](auto value) { return value > 0 ? value : 0; });
  c.run([&] { launch<Scale<T>>(n, 1, p.x, p.y); });
}
PACELINE_BENCHMARK(relu_as_copy, float).name("wrong_relu_f32").about("ReLU as a copy");
PACELINE_BENCHMARK(relu_as_copy, double).name("wrong_relu_f64").about("ReLU as a copy");
PACELINE_BENCHMARK(relu_as_copy, int).name("wrong_relu_i32").about("ReLU as a copy");

PACELINE_KERNEL(MaximumFromZero, (long i, long width, const real* x, real* y), {
  real top = 0;
  for (long k = 0; k < width; ++k) top = max(top, x[i * width + k]);
  y[i] = top;
});

// Mixed signs do not show this fault: a whole row must be negative.
template <typename T>
void maximum_from_zero(Case& c) {
  const auto p = row_maxima<T>(c);
  c.run([&] { launch<MaximumFromZero<T>>(rows, columns, p.x, p.y); });
}
PACELINE_BENCHMARK(maximum_from_zero, float).name("wrong_maximum_f32").about("starts at 0");
PACELINE_BENCHMARK(maximum_from_zero, double).name("wrong_maximum_f64").about("starts at 0");
PACELINE_BENCHMARK(maximum_from_zero, int).name("wrong_maximum_i32").about("starts at 0");

PACELINE_KERNEL(PlainSoftmax, (long i, long width, const real* x, real* y), {
  real total = 0;
  for (long k = 0; k < width; ++k) total += exp(x[i * width + k]);
  for (long k = 0; k < width; ++k) y[i * width + k] = exp(x[i * width + k]) / total;
});

template <typename T>
void plain_softmax(Case& c) {
  const auto p = row_softmax<T>(c);
  c.run([&] { launch<PlainSoftmax<T>>(rows, columns, p.x, p.y); });
}
PACELINE_BENCHMARK(plain_softmax, float)
    .name("wrong_softmax_f32")
    .about("without its maximum, so it overflows above 88");
PACELINE_BENCHMARK(plain_softmax, double)
    .name("wrong_softmax_f64")
    .about("without its maximum, so it overflows above 709");

void wrong_undeclared_range(Case& c) {
  const auto p = each_element<float>(c, [](double value) { return std::exp(value); });
  c.run([&] { launch<ExpNearOne<float>>(n, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_undeclared_range).about("a polynomial for exp that holds only near 1");

PACELINE_KERNEL(RaiseOutput, (long i, long width, const real* x, real* y), {
  for (long k = 0; k < width; ++k) y[i] = y[i] > x[i * width + k] ? y[i] : x[i * width + k];
});
PACELINE_KERNEL(LowerOutput, (long i, long width, const real* x, real* y), {
  for (long k = 0; k < width; ++k) y[i] = fmin(y[i], x[i * width + k]);
});

template <typename T>
void running_maximum(Case& c) {
  const auto p = row_maxima<T>(c);
  c.run([&] { launch<RaiseOutput<T>>(rows, columns, p.x, p.y); });
}
PACELINE_BENCHMARK(running_maximum, float)
    .name("wrong_running_maximum_f32")
    .about("into an output that it never set");
PACELINE_BENCHMARK(running_maximum, int)
    .name("wrong_running_maximum_i32")
    .about("into an output that it never set");

void wrong_running_minimum(Case& c) {
  const auto p =
      each_row<double>(c, rows, columns, [](double a, double b) { return std::min(a, b); });
  c.run([&] { launch<LowerOutput<double>>(rows, columns, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_running_minimum).about("into an output that it never set");

void wrong_sum_into_output(Case& c) {
  const auto p = row_sums(c);
  c.run([&] { launch<AddToRows<float>>({rows, columns}, columns, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_sum_into_output).about("adds into an output that it never zeroed");

// To the nearest number of `bits` significant bits, ties to even: f16 has 11, and bf16 has 8. The
// exponent keeps a float's range, so no overflow gives the rounding away.
PACELINE_FUNCTION(float, rounded, (float value, int bits), {
  union {
    float number;
    uint32_t pattern;
  } both;
  both.number = value;
  const int lost = 24 - bits;
  both.pattern += (1U << (lost - 1)) - 1 + ((both.pattern >> lost) & 1);
  both.pattern = both.pattern >> lost << lost;
  return both.number;
});

PACELINE_SUM(RoundedTotal, (long i, int bits, const real* x), { return rounded(x[i], bits); });
PACELINE_SUM(RoundedDot, (long i, int bits, const real* x, const real* z),
             { return rounded(x[i], bits) * rounded(z[i], bits); });
PACELINE_KERNEL(RoundedRows,
                (long i, long width, int bits, const real* matrix, const real* x, real* y), {
                  real total = 0;
                  for (long k = 0; k < width; ++k)
                    total += rounded(matrix[i * width + k], bits) * x[k];
                  y[i] = total;
                });

void rounded_sum(Case& c) {
  const long bits = c.param("bits");
  const auto p = row_sums(c, 1, c.param("n"));
  c.run([&] { paceline::sum<RoundedTotal<float>>(p.x.size(), p.y, bits, p.x); });
}

void rounded_dot(Case& c) {
  const long bits = c.param("bits");
  const Product p(c, 1, c.param("n"));
  p.expect(c);
  c.run([&] { paceline::sum<RoundedDot<float>>(p.x.size(), p.y, bits, p.matrix, p.x); });
}

void rounded_squares(Case& c) {
  const long bits = c.param("bits");
  const auto p = sum_of_squares(c, c.param("n"));
  c.run([&] { paceline::sum<RoundedDot<float>>(p.x.size(), p.y, bits, p.x, p.x); });
}

void rounded_matrix(Case& c) {
  const long bits = c.param("bits");
  const Product p(c, rows, c.param("n"));
  p.expect(c);
  c.run([&] { launch<RoundedRows<float>>(rows, p.x.size(), bits, p.matrix, p.x, p.y); });
}

#define ROUNDED(function, label, bits, count) \
  PACELINE_BENCHMARK(function)                \
      .name(label)                            \
      .param("bits", bits)                    \
      .param("n", count)                      \
      .about("declares f32, but rounds its inputs to " #bits " bits")

ROUNDED(rounded_sum, "wrong_f16_short_sum", 11, 301);
ROUNDED(rounded_sum, "wrong_f16_long_sum", 11, 3'000'017);
ROUNDED(rounded_sum, "wrong_bf16_sum", 8, 100'003);
ROUNDED(rounded_dot, "wrong_f16_short_dot", 11, 1003);
ROUNDED(rounded_dot, "wrong_bf16_long_dot", 8, 1'000'003);
ROUNDED(rounded_squares, "wrong_f16_short_squares", 11, 1003);
ROUNDED(rounded_squares, "wrong_f16_long_squares", 11, 2'000'003);
ROUNDED(rounded_matrix, "wrong_f16_short_rows", 11, 257);
ROUNDED(rounded_matrix, "wrong_f16_long_rows", 11, 32'771);
ROUNDED(rounded_matrix, "wrong_bf16_rows", 8, 4099);

// At this length the tolerance of a float sum, 4 ε √n, is above 0.1%.
void wrong_sum_drops_tail(Case& c) {
  const long count = 5'000'011;
  const auto p = row_sums(c, 1, count);
  c.run([&] { paceline::sum<Total<float>>(count - count / 1000, p.y, p.x); });
}
PACELINE_BENCHMARK(wrong_sum_drops_tail).about("drops the last 0.1% of five million terms");

void wrong_rows_drop_tail(Case& c) {
  const long width = 8200;
  const Product p(c, rows, width);
  p.expect(c);
  c.run([&] { launch<Multiply<float>>(rows, width / 64 * 64, width, 1, p.matrix, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_rows_drop_tail)
    .about("takes only whole tiles of 64, and so drops 0.1% of each row");

// A sum of five million terms, whose inputs can be neither zeros nor ones.
void narrow_sum(Case& c) {
  const long count = 5'000'011;
  const long bits = c.param("bits");
  const long used = count - c.param("dropped");
  const auto own = [](paceline::Random& random) { return random.uniform(2, 3); };
  auto x = c.text("values") == "range" ? c.input<float>("x", count).range(0.5, 1.5)
                                       : c.input<float>("x", count, own);
  auto y = c.output<float>("y", 1).terms(count);
  c.reference([&] {
    for (const double value : x.initial()) y.expected(0) += value;
  });
  c.run([&] {
    if (bits < 24) {
      paceline::sum<RoundedTotal<float>>(used, y, bits, x);
    } else {
      paceline::sum<Total<float>>(used, y, x);
    }
  });
}

#define NARROW(label, values, bits, dropped, what) \
  PACELINE_BENCHMARK(narrow_sum)                   \
      .name(label)                                 \
      .param("values", values)                     \
      .param("bits", bits)                         \
      .param("dropped", dropped)                   \
      .about(what)

NARROW("wrong_f16_sum_in_range", "range", 11, 0, "rounds inputs that have a range");
NARROW("wrong_f16_sum_of_generated", "generator", 11, 0, "rounds inputs that have a generator");
NARROW("wrong_generated_sum_drops_tail", "generator", 24, 5000, "drops 0.1% of generated terms");

void wrong_relu_after_warm_up(Case& c) {
  const auto p = each_element<float>(c, [](double value) { return std::max(value, 0.0); });
  const auto call = [&] { launch<Scale<float>>(n, 1, p.x, p.y); };
  call();
  c.run(call);
}
PACELINE_BENCHMARK(wrong_relu_after_warm_up).about("is a copy, which the set-up launches once");

void wrong_relative_tolerance(Case& c) {
  const auto p = doubling(c);
  p.y.tolerance(1);
  c.run([&] { launch<Scale<float>>(n, 1.5, p.x, p.y); });
}
PACELINE_BENCHMARK(wrong_relative_tolerance)
    .about("is 25% off, under a tolerance of 1 that was meant as 1%");

void wrong_absolute_tolerance(Case& c) {
  auto x = c.input<float>("x", n, [](paceline::Random& random) { return random.uniform(0, 1e-5); });
  auto y = c.output<float>("y", n).tolerance(1e-4, 1e-4);
  c.reference([&] {
    for (long i = 0; i < n; ++i) y.expected(i) = 2 * x[i];
  });
  c.run([&] { launch<Fill<float>>(n, 0, y); });
}
PACELINE_BENCHMARK(wrong_absolute_tolerance)
    .about("writes zeros, under an absolute tolerance that is larger than every value");

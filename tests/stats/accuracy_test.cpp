// The errors here are those of real arithmetic, on inputs like the harness's.
#include "stats/accuracy.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <random>
#include <span>

namespace paceline {
namespace {

using Floats = std::span<const float>;
using Dot = std::function<double(Floats, Floats)>;

constexpr int f32_bits = 24;
constexpr int f16_bits = 11;  // TF32 has as many

double rounded_to(double value, int bits) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::nearbyint(std::ldexp(fraction, bits)), exponent - bits);
}

double exact_dot(Floats a, Floats b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += static_cast<double>(a[i]) * b[i];
  return sum;
}

double dot_one_by_one(Floats a, Floats b) {
  float sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    sum += static_cast<float>(static_cast<double>(a[i]) * b[i]);
  return sum;
}

double fused_dot(Floats a, Floats b) {
  float sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum = std::fma(a[i], b[i], sum);
  return sum;
}

double dot_in_pairs(Floats a, Floats b) {
  if (a.size() == 1) return a[0] * b[0];
  const std::size_t half = a.size() / 2;
  return static_cast<float>(dot_in_pairs(a.first(half), b.first(half)) +
                            dot_in_pairs(a.subspan(half), b.subspan(half)));
}

// As a matrix instruction adds: 16 products at a time, into an accumulator of so many bits.
Dot matrix_dot(int input_bits, int accumulator_bits) {
  return [=](Floats a, Floats b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
      sum += rounded_to(a[i], input_bits) * rounded_to(b[i], input_bits);
      if (i % 16 == 15) sum = rounded_to(sum, accumulator_bits);
    }
    return sum;
  };
}

struct DotProducts {
  std::size_t outputs;
  std::size_t terms;
  int output_bits = f32_bits;
  unsigned seed = 1;

  OutputError error_of(const Dot& dot) const {
    std::mt19937 random(seed);
    const auto draw = [&] { return 0.5F + static_cast<float>(random() >> 8) * 0x1p-24F; };
    std::vector<float> a(terms);
    std::vector<float> b(terms);
    OutputError error{"C"};
    double squares = 0;
    for (std::size_t output = 0; output < outputs; ++output) {
      std::ranges::generate(a, draw);
      std::ranges::generate(b, draw);
      const double exact = exact_dot(a, b);
      const double off = rounded_to(dot(a, b), output_bits) - exact;
      error.largest = std::max(error.largest, std::abs(off));
      error.rms += off * off;
      squares += exact * exact;
    }
    error.largest /= std::sqrt(squares / static_cast<double>(outputs));
    error.rms = std::sqrt(error.rms / squares);
    error.rounding = 0.42 * std::ldexp(1, -output_bits);
    return error;
  }

  bool finds_loss(const Dot& base, const Dot& next) const {
    return find_accuracy_loss({error_of(base)}, {error_of(next)}).has_value();
  }
};

TEST(Accuracy, AReorderedOrFusedSumIsNoLoss) {
  for (const std::size_t terms : {2, 256, 16384}) {
    const DotProducts products{.outputs = 200, .terms = terms};
    EXPECT_FALSE(products.finds_loss(dot_in_pairs, dot_one_by_one)) << terms;
    EXPECT_FALSE(products.finds_loss(fused_dot, dot_one_by_one)) << terms;
  }
}

TEST(Accuracy, TheScatterOfAFewElementsIsNoLoss) {
  for (const std::size_t outputs : {1, 2, 4}) {
    for (unsigned seed = 0; seed < 300; ++seed) {
      const DotProducts products{.outputs = outputs, .terms = 2048, .seed = seed};
      EXPECT_FALSE(products.finds_loss(dot_in_pairs, dot_one_by_one)) << outputs << " " << seed;
    }
  }
}

TEST(Accuracy, AnExactBaseAgainstOneRoundingIsNoLoss) {
  EXPECT_FALSE(find_accuracy_loss({{"y", 0, 0, 2.5e-8}}, {{"y", 9e-8, 3e-8, 2.5e-8}}));
  EXPECT_FALSE(find_accuracy_loss({{"y", 0, 0, 1.7e-3}}, {{"y", 8e-3, 1.7e-3, 1.7e-3}}));
}

TEST(Accuracy, Tf32InPlaceOfF32IsALoss) {
  for (const std::size_t terms : {64, 1024}) {
    const DotProducts products{.outputs = 500, .terms = terms};
    EXPECT_TRUE(products.finds_loss(fused_dot, matrix_dot(f16_bits, f32_bits))) << terms;
    EXPECT_FALSE(products.finds_loss(matrix_dot(f16_bits, f32_bits), fused_dot)) << terms;
  }
}

TEST(Accuracy, AnF16AccumulatorIsALossAlsoForAnF16Output) {
  for (const int output_bits : {f32_bits, f16_bits}) {
    const DotProducts products{.outputs = 500, .terms = 1024, .output_bits = output_bits};
    EXPECT_TRUE(products.finds_loss(matrix_dot(f32_bits, f32_bits), matrix_dot(f32_bits, f16_bits)))
        << output_bits;
  }
  const DotProducts single{.outputs = 1, .terms = 4096};
  EXPECT_TRUE(single.finds_loss(dot_in_pairs, matrix_dot(f32_bits, f16_bits)));
}

TEST(Accuracy, ACoarseExpIsALossAndOneOfAFewRoundingsIsNot) {
  // With one term, the product is the function's own value.
  const auto through_exp = [](auto exp) -> Dot {
    return [=](Floats a, Floats b) { return exp(std::log(exact_dot(a, b))); };
  };
  const Dot precise = through_exp([](double x) { return std::exp(x); });
  const Dot quick = through_exp(
      [](double x) { return std::exp2(static_cast<float>(x) * std::numbers::log2e_v<float>); });
  const Dot coarse = through_exp([](double x) { return std::pow(1 + x / 256, 256); });
  const DotProducts values{.outputs = 1000, .terms = 1};
  EXPECT_FALSE(values.finds_loss(precise, quick));
  EXPECT_TRUE(values.finds_loss(precise, coarse));
}

TEST(Accuracy, TheOutputThatLostMostIsNamedWithBothFigures) {
  const auto output = [](const char* name, double rms) {
    return OutputError{name, 4 * rms, rms, 2.5e-8};
  };
  const auto loss = find_accuracy_loss({output("x", 1e-7), output("y", 2e-7)},
                                       {output("y", 3e-4), output("x", 1e-5), output("z", 1)});
  EXPECT_EQ(accuracy_note(loss.value()),
            "less accurate: the rms error of y rose from 2.0e-07 to 3.0e-04");
}

}  // namespace
}  // namespace paceline

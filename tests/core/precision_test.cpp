// What the default tolerance lets through, by a case's types and the precisions that it names.
#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <vector>

#include "checked_case.hpp"
#include "tolerance/tolerance.hpp"

namespace paceline::detail {
namespace {

// `value` with this many digits. `is_cut` drops the others, as matrix units do.
float with_digits(float value, long digits, bool is_cut = false) {
  if (digits >= 24) return value;
  const std::uint32_t place = 1U << (24 - digits);
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t half = is_cut ? 0 : place / 2 - 1 + bits / place % 2;
  return std::bit_cast<float>((bits + half) & ~(place - 1));
}

// Hopper's way: sixteen products at a time, each cut off two places below the sum's last.
float matrix_unit_sum(const std::vector<float>& products) {
  float sum = 0;
  for (std::size_t first = 0; first < products.size(); first += 16) {
    const double place = sum == 0 ? 0x1p-60 : std::ldexp(1, std::ilogb(sum) - 25);
    double exact = sum;
    for (std::size_t i = first; i < std::min(first + 16, products.size()); ++i) {
      exact += std::trunc(products[i] / place) * place;
    }
    sum = static_cast<float>(exact);
    if (std::abs(sum) > std::abs(exact)) sum = std::nextafter(sum, 0.F);
  }
  return sum;
}

long param_or(const Case& c, const std::string& name, long usual) {
  return c.has(name) ? c.param(name) : usual;
}

void name_precisions(Case& c) {
  const std::map<std::string, Precision> named{{"f32", Precision::f32},
                                               {"tf32", Precision::tf32},
                                               {"f16", Precision::f16},
                                               {"bf16", Precision::bf16}};
  if (c.has("accumulator")) {
    c.precision(named.at(c.text("inputs")), named.at(c.text("accumulator")));
  } else if (c.has("inputs")) {
    c.precision(named.at(c.text("inputs")));
  }
}

// y = A x, by a kernel whose parameters say how many digits its operands and its sums keep.
template <typename In, typename Out>
void product_into(Case& c) {
  const long terms = c.param("k");
  const long rows = param_or(c, "rows", 64);
  const auto a = c.input<In>("A", rows * terms);
  const auto x = c.input<In>("x", terms);
  if (c.has("signed")) x.range(-1, 1);
  const auto y = c.output<Out>("y", rows).terms(terms);
  name_precisions(c);
  c.reference([&] {
    for (long i = 0; i < rows * terms; ++i) y.expected(i / terms) += a[i] * x[i % terms];
  });
  const long operands = param_or(c, "operands", 24);
  const long sums = param_or(c, "sums", 24);
  const bool has_f16_sums = c.has("f16_sums");
  const bool is_matrix_unit = c.has("matrix_unit");
  std::vector<float> products(terms - param_or(c, "dropped", 0));
  c.run([&] {
    for (long row = 0; row < rows; ++row) {
      float sum = 0;
      for (long k = 0; k < std::ssize(products); ++k) {
        products[k] = with_digits(float(a.data()[row * terms + k]), operands, is_matrix_unit) *
                      with_digits(float(x.data()[k]), operands, is_matrix_unit);
        sum = has_f16_sums ? float(f16(sum + products[k])) : with_digits(sum + products[k], sums);
      }
      y.data()[row] = Out(is_matrix_unit ? matrix_unit_sum(products) : sum);
    }
    pass_time(2e-3);
  });
}

template <typename T>
void product(Case& c) {
  product_into<T, T>(c);
}
PACELINE_BENCHMARK(product, float, f16, bf16);

template <typename T>
void wide_product(Case& c) {
  product_into<T, float>(c);
}
PACELINE_BENCHMARK(wide_product, f16, bf16, e4m3);

template <typename T>
void softmax(Case& c) {
  constexpr long length = 2048;
  const auto x = c.input<T>("x", length);
  if (c.has("spread")) x.range(-8, 8);
  const auto y = c.output<T>("y", length).terms(length);
  c.reference([&] {
    double most = x[0];
    double sum = 0;
    for (long i = 0; i < length; ++i) most = std::max(most, x[i]);
    for (long i = 0; i < length; ++i) sum += std::exp(x[i] - most);
    for (long i = 0; i < length; ++i) y.expected(i) = std::exp(x[i] - most) / sum;
  });
  const std::string fault = c.text("fault");
  c.run([&] {
    float most = fault == "no_maximum" ? 0 : float(x.data()[0]);
    float sum = 0;
    for (long i = 0; i < length && fault != "no_maximum"; ++i) {
      most = std::max(most, float(x.data()[i]));
    }
    for (long i = 0; i < length; ++i) {
      const float weight = std::exp(float(x.data()[i]) - most);
      y.data()[i] = T(weight);
      if (fault == "short_sum" && i + 1 == length) continue;
      sum = fault == "half_sum" ? float(T(sum + weight)) : sum + weight;
    }
    if (fault == "scale") sum *= 1.03F;
    for (long i = 0; i < length; ++i) y.data()[i] = T(float(y.data()[i]) / sum);
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(softmax, f16, bf16);

// With `native`, the product is rounded before the addition, as half instructions do.
template <typename T>
void axpy(Case& c) {
  const auto x = c.input<T>("x", 4096);
  const auto y = c.in_out<T>("y", 4096);
  if (c.has("signed")) x.range(-2, 2);
  c.reference([&] {
    for (long i = 0; i < x.size(); ++i) y.expected(i) += 0.625 * x[i];
  });
  const auto factor = static_cast<float>(c.number("factor"));
  const bool is_native = c.has("native");
  c.run([&] {
    for (long i = 0; i < x.size(); ++i) {
      const float scaled = factor * float(x.data()[i]);
      y.data()[i] = T((is_native ? float(T(scaled)) : scaled) + float(y.data()[i]));
    }
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(axpy, f16, bf16, e4m3, e5m2);

void quantise(Case& c) {
  const auto x = c.input<float>("x", 1024);
  const auto y = c.output<e4m3>("y", 1024);
  c.reference([&] {
    for (long i = 0; i < x.size(); ++i) y.expected(i) = std::clamp(2 * x[i], -448.0, 448.0);
  });
  const auto limit = static_cast<float>(c.number("limit"));
  c.run([&] {
    for (long i = 0; i < x.size(); ++i)
      y.data()[i] = e4m3(std::clamp(2 * x.data()[i], -limit, limit));
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(quantise);

using PrecisionTest = HarnessTest;

TEST_F(PrecisionTest, TheDefaultToleranceGrowsWithTheRootOfTheTerms) {
  Arrays arrays(false);
  Array& sum = arrays.add("sum", 1, element_type<float>(), Role::output, Random(1));
  arrays.add("count", 1, element_type<int>(), Role::output, Random(1));
  arrays.start_reference();
  EXPECT_EQ(tolerance_of(arrays, arrays.columns()[0]).relative, 4 * 0x1p-23);
  sum.terms = 100;
  EXPECT_EQ(tolerance_of(arrays, arrays.columns()[0]).relative, 40 * 0x1p-23);
  EXPECT_EQ(tolerance_of(arrays, arrays.columns()[1]).relative, 0);
}

TEST_F(PrecisionTest, AHalfProductThatSumsInF32PassesAtAnyLength) {
  for (const char* type : {"type=f16", "type=bf16"}) {
    for (const char* length : {"k=1", "k=7", "k=64", "k=1000"}) {
      EXPECT_THAT(audited("product", {type, length, "rows=16"}), is_ok()) << type << length;
      EXPECT_THAT(checked("product", {type, length, "signed=1"}), is_ok()) << type << length;
    }
  }
  EXPECT_THAT(checked("product", {"type=bf16", "k=300000", "rows=1"}), is_ok());
}

TEST_F(PrecisionTest, SoDoesOneOnMatrixUnitsWhichCutTheirSumsOff) {
  for (const char* type : {"type=f16", "type=bf16", "type=e4m3"}) {
    EXPECT_THAT(checked("wide_product", {type, "k=131072", "rows=2", "matrix_unit=1"}), is_ok());
  }
}

TEST_F(PrecisionTest, AProductThatSumsInItsHalfTypeIsWrong) {
  for (const char* length : {"k=64", "k=256", "k=4096"}) {
    for (const char* sign : {"plain=1", "signed=1"}) {
      const auto is_wrong = is_wrong_with("y[");
      EXPECT_THAT(checked("product", {"type=bf16", length, sign, "sums=8"}), is_wrong) << length;
      EXPECT_THAT(checked("product", {"type=f16", length, sign, "sums=11"}), is_wrong) << length;
    }
  }
  EXPECT_THAT(checked("wide_product", {"type=bf16", "k=8", "sums=8"}),
              is_wrong_with("bf16 operands with sums in f32; c.precision names others"));
}

TEST_F(PrecisionTest, ItIsRightWhereTheBenchmarkNamesThatAccumulator) {
  const Strings named{"type=f16", "k=256", "inputs=f16", "accumulator=f16"};
  const auto with_sums = [&](const char* digits) {
    Strings params = named;
    params.emplace_back(digits);
    return checked("product", params);
  };
  const auto right = with_sums("sums=11");
  EXPECT_THAT(right, is_ok());
  EXPECT_EQ(right["precision"]["accumulator"], "f16");
  EXPECT_THAT(with_sums("sums=8"), is_wrong_with("y["));
}

TEST_F(PrecisionTest, NoInputsOverflowANamedAccumulator) {
  EXPECT_THAT(
      checked("product", {"type=f32", "k=256", "inputs=f16", "accumulator=f16", "f16_sums=1"}),
      is_ok());
}

TEST_F(PrecisionTest, ResultsReachTheLargestValueOfTheirType) {
  EXPECT_THAT(checked("quantise", {"limit=448"}), is_ok());
  EXPECT_THAT(checked("quantise", {"limit=240"}), is_wrong_with("y["));
}

TEST_F(PrecisionTest, OneDroppedTermOfALongHalfSumShows) {
  for (const char* rows : {"rows=1", "rows=16"}) {
    EXPECT_THAT(checked("product", {"type=bf16", "k=8192", rows, "dropped=1"}),
                is_wrong_with("y["));
  }
}

TEST_F(PrecisionTest, Tf32IsWrongUnlessItIsNamedAndBf16EvenThen) {
  for (const char* length : {"k=16", "k=4096"}) {
    const auto run = [&](const char* operands, const char* named) {
      return checked("product", {"type=f32", length, "rows=16", operands, named, "matrix_unit=1"});
    };
    EXPECT_THAT(run("operands=11", "plain=1"), is_wrong_with("c.precision"));
    const auto named = run("operands=11", "inputs=tf32");
    EXPECT_THAT(named, is_ok());
    EXPECT_EQ(named["arithmetic"], nlohmann::json::array({"tf32"}));
    EXPECT_THAT(checked("product", {"type=f32", length, "rows=16", "operands=8", "inputs=tf32"}),
                is_wrong_with("y["));
  }
  EXPECT_THAT(audited("product", {"type=f32", "k=500", "operands=11", "inputs=tf32"}), is_ok());
}

TEST_F(PrecisionTest, F16OperandsThatAreRoundedToBf16AreWrong) {
  EXPECT_THAT(checked("product", {"type=f16", "k=4096", "rows=16", "operands=8"}),
              is_wrong_with("y["));
}

TEST_F(PrecisionTest, AResultThatItsTypeCannotHoldIsExplained) {
  EXPECT_THAT(checked("product", {"type=f16", "k=70000", "rows=1"}),
              is_wrong_with("f16 holds at most 65504"));
}

TEST_F(PrecisionTest, AHalfSoftmaxIsHeldToAFewRoundings) {
  for (const char* type : {"type=f16", "type=bf16"}) {
    for (const char* values : {"plain=1", "spread=1"}) {
      EXPECT_THAT(audited("softmax", {type, values, "fault=none"}), is_ok()) << type << values;
      EXPECT_THAT(checked("softmax", {type, values, "fault=scale"}), is_wrong_with("y[")) << type;
    }
    EXPECT_THAT(checked("softmax", {type, "fault=half_sum"}), is_wrong_with("y[")) << type;
    EXPECT_THAT(checked("softmax", {type, "fault=short_sum"}), is_wrong_with("y[")) << type;
    EXPECT_THAT(checked("softmax", {type, "fault=no_maximum"}), is_wrong_with("y[")) << type;
  }
}

TEST_F(PrecisionTest, AnElementwiseKernelMayRoundItsParts) {
  for (const char* type : {"type=f16", "type=bf16"}) {
    for (const char* sign : {"plain=1", "signed=1"}) {
      EXPECT_THAT(audited("axpy", {type, sign, "factor=0.625", "native=1"}), is_ok()) << type;
      EXPECT_THAT(checked("axpy", {type, sign, "factor=0.66"}), is_wrong_with("y[")) << type;
    }
  }
  for (const char* type : {"type=e4m3", "type=e5m2"}) {
    EXPECT_THAT(audited("axpy", {type, "factor=0.625"}), is_ok()) << type;
    EXPECT_THAT(checked("axpy", {type, "factor=1"}), is_wrong_with("y[")) << type;
  }
}

TEST_F(PrecisionTest, AResultHasItsErrors) {
  const auto error_of = [](const Strings& params) {
    return checked("product", params)["errors"][0];
  };
  const auto half = error_of({"type=bf16", "k=64", "rows=2000", "signed=1"});
  EXPECT_EQ(half["array"], "y");
  EXPECT_NEAR(half["rms"], half["rounding"], 0.2 * half["rounding"].get<double>());
  EXPECT_THAT(half["largest"].get<double>(),
              testing::AllOf(testing::Gt(0x1p-8), testing::Lt(0x1p-5)));

  const double single = error_of({"type=f32", "k=64", "inputs=tf32"})["rms"];
  const double tf32 = error_of({"type=f32", "k=64", "inputs=tf32", "operands=11"})["rms"];
  EXPECT_THAT(single, testing::AllOf(testing::Gt(1e-8), testing::Lt(1e-6)));
  EXPECT_THAT(tf32, testing::AllOf(testing::Gt(1e-5), testing::Lt(1e-4)));
}

}  // namespace
}  // namespace paceline::detail

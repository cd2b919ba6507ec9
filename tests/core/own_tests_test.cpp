// Results that a benchmark judges by a test of its own.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "checked_case.hpp"

namespace paceline::detail {
namespace {

// Equal keys may come in any order, so no reference has the one right answer.
void order_keys(Case& c) {
  const auto keys = c.input<int>("keys", 500);
  const auto order = c.output<int>("order", 500);
  const bool is_weak = c.has("weak");
  c.check(order, [&](std::span<const int> indices) -> std::string {
    const auto by_key = [&](int index) { return keys[index]; };
    if (!std::ranges::is_sorted(indices, {}, by_key)) return "the keys do not rise";
    std::vector<int> seen(indices.size());
    for (const int index : indices) {
      if (seen[index]++ > 0 && !is_weak) return "an index comes twice";
    }
    return "";
  });
  const std::string fault = c.text("fault");
  std::vector<int> kept;
  c.run([&] {
    if (kept.empty() || fault != "cached") {
      kept.resize(keys.size());
      std::iota(kept.begin(), kept.end(), 0);
      std::ranges::sort(kept, {}, [&](int index) {
        const int key = keys.data()[index];
        return fault == "unsigned" ? long{static_cast<unsigned>(key)} : key;
      });
    }
    if (fault == "twice") kept[1] = kept[0];
    std::copy(kept.begin(), kept.end() - (fault == "short" ? 1 : 0), order.data());
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(order_keys);

double cube_with(const std::string& fault, double value) {
  const double cube = value * value * (fault == "square" ? 1 : value);
  return fault == "clamped" ? std::min(cube, 1000.0) : cube;
}

double root_with(const std::string& fault, long index, double value) {
  if (fault == "inf" && index == 3) return std::numeric_limits<double>::infinity();
  if (fault == "nan" && index == 3) return std::numeric_limits<double>::quiet_NaN();
  return std::cbrt(fault == "sign" ? std::abs(value) : value);
}

// The reference has the cubes, and a residual judges the roots.
void cube_roots(Case& c) {
  const auto x = c.input<double>("x", 100);
  const auto roots = c.output<double>("roots", 100);
  const auto cubes = c.output<double>("cubes", 100);
  c.check(roots, [&](std::span<const double> found) {
    double worst = 0;
    for (long i = 0; i < x.size(); ++i) {
      worst = std::max(worst, std::abs(std::pow(found[i], 3) - x[i]));
    }
    return worst < 1e-12;
  });
  if (!c.has("no_reference")) {
    c.reference([&] {
      for (long i = 0; i < x.size(); ++i) cubes.expected(i) = x[i] * x[i] * x[i];
    });
  }
  const std::string fault = c.text("fault");
  c.run([&] {
    for (long i = 0; i < x.size(); ++i) {
      cubes.data()[i] = cube_with(fault, x.data()[i]);
      if (fault != "unwritten" || i != 3) roots.data()[i] = root_with(fault, i, x.data()[i]);
    }
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(cube_roots);

void greeting(Case& c) {
  const std::string fault = c.text("fault");
  std::string text = fault == "prepared" ? "hello" : "";
  c.check([&] { return text.at(0) == 'h' && text == "hello"; });
  long calls = 0;
  c.run([&] {
    text = fault == "later" && ++calls > 2 ? "help" : "hello";
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(greeting);

void compact(Case& c) {
  const auto x = c.input<float>("x", 200);
  const auto kept = c.output<float>("kept", 200);
  const auto count = c.output<int>("count", 1);
  const auto is_large = [](float value) { return value > 1.25; };
  c.check(kept, count, [&](std::span<const float> values, std::span<const int> found) {
    std::vector<float> wanted;
    std::ranges::copy_if(x.initial(), std::back_inserter(wanted), is_large);
    return found[0] == std::ssize(wanted) && std::ranges::equal(wanted, values.first(found[0]));
  });
  c.run([&] {
    const float* end = std::copy_if(x.data(), x.data() + x.size(), kept.data(), is_large);
    count.data()[0] = static_cast<int>(end - kept.data());
    pass_time(2e-3);
  });
}
PACELINE_BENCHMARK(compact);

using OwnTestsTest = HarnessTest;

TEST_F(OwnTestsTest, APermutationIsJudgedOnEverySetOfInputs) {
  const auto right = audited("order_keys", {"fault=none"});
  EXPECT_THAT(right, is_ok());
  EXPECT_THAT(right["checked_inputs"], testing::Contains("values from -100 to 100 in keys"));
  EXPECT_THAT(checked("order_keys", {"fault=twice"}),
              is_wrong_with("the test of order fails: an index comes twice"));
  EXPECT_THAT(checked("order_keys", {"fault=short"}), is_wrong_with("it threw: keys has 500"));
  EXPECT_THAT(checked("order_keys", {"fault=unsigned"}), is_wrong_with("the keys do not rise"));
  EXPECT_THAT(checked("order_keys", {"fault=cached"}), is_wrong_with("cached"));
}

TEST_F(OwnTestsTest, AResultMayFillOnlyAPartOfItsArray) {
  EXPECT_THAT(audited("compact", {}), is_ok());
}

TEST_F(OwnTestsTest, ATestThatZerosWouldPassIsRefused) {
  EXPECT_THAT(checked("order_keys", {"fault=none", "weak=1"}),
              is_wrong_with("cannot fail: the test of order passes where order holds only zeros"));
}

TEST_F(OwnTestsTest, ATestAndAReferenceEachJudgeTheirArrays) {
  EXPECT_THAT(audited("cube_roots", {"fault=none"}), is_ok());
  EXPECT_THAT(checked("cube_roots", {"fault=square"}), is_wrong_with("cubes[0]"));
  EXPECT_THAT(checked("cube_roots", {"fault=clamped"}), is_wrong_with("cubes["));
  EXPECT_THAT(checked("cube_roots", {"fault=sign"}), is_wrong_with("roots fails"));
  EXPECT_THAT(checked("cube_roots", {"fault=none", "no_reference=1"}),
              ends_as("failed", "nothing checks cubes"));
}

TEST_F(OwnTestsTest, ALargestErrorDoesNotHideNan) {
  EXPECT_THAT(checked("cube_roots", {"fault=nan"}), is_wrong_with("roots[3] is nan"));
  EXPECT_THAT(checked("cube_roots", {"fault=inf"}), is_wrong_with("roots[3] is inf"));
  EXPECT_THAT(checked("cube_roots", {"fault=unwritten"}), is_wrong_with("roots fails"));
}

TEST_F(OwnTestsTest, AResultOutsideTheArraysIsTestedAfterEachCheckedCall) {
  EXPECT_THAT(checked("greeting", {"fault=none"}), is_ok());
  EXPECT_THAT(checked("greeting", {"fault=later"}), is_wrong_with("after calls that were right"));
  EXPECT_THAT(checked("greeting", {"fault=prepared"}), is_wrong_with("before the first call"));
}

}  // namespace
}  // namespace paceline::detail

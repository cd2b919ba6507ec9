// What must hold for any input, tried on seeded random ones.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>
#include <random>

#include "formats/result_json.hpp"
#include "model/units.hpp"
#include "process/child.hpp"
#include "suite/selector.hpp"
#include "suite/sweep.hpp"
#include "support/sample_records.hpp"

namespace paceline::test {
namespace {

class Property : public testing::Test {
 protected:
  static constexpr int tries = 300;

  std::int64_t between(std::int64_t least, std::int64_t most) {
    return std::uniform_int_distribution(least, most)(chance_);
  }

  const std::string& one_of(const Strings& choices) {
    return choices[between(0, std::ssize(choices) - 1)];
  }

  std::string any_text() {
    static const Strings pieces{"a", " ", "'", "\"", "\\", "$", "`", "\n", "\t",
                                ";", "*", "~", "=",  "#",  "{", "!", "é",  "-"};
    std::string text;
    for (auto count = between(0, 8); count > 0; --count) text += one_of(pieces);
    return text;
  }

  double any_number() {
    const auto number = std::bit_cast<double>(chance_());
    return std::isfinite(number) ? number : 0;
  }

 private:
  std::mt19937_64 chance_{1};
};

TEST_F(Property, ASweepHasEveryStepFromItsStartToItsEnd) {
  for (int i = 0; i < tries; ++i) {
    const std::int64_t start = between(1, 5000);
    const std::int64_t step = between(2, 50);
    const bool multiplies = between(0, 1) == 1;
    const std::int64_t end = start + between(0, multiplies ? 1LL << 50 : 5000);
    Values expected;
    for (std::int64_t value = start; value <= end; value = multiplies ? value * step : value + step)
      expected.emplace_back(value);
    const std::string text = fmt::format("{}..{}:{}{}", start, end, multiplies ? "x" : "", step);
    EXPECT_EQ(parse_sweep("n", text), expected) << text;
    EXPECT_EQ(parse_sweep("n", fmt::format("{0}Ki,{0}M", start)),
              (Values{start << 10, start * 1'000'000}));
  }
}

TEST_F(Property, ACasesNameSelectsItsOwnParameters) {
  for (int i = 0; i < tries; ++i) {
    const CaseId id{
        "a/b", {{"n", between(-5, 1LL << 60)}, {"type", one_of({"f32", "u8"})}}, "omp", "tuned"};
    const Selector selector = parse_selector(id.name());
    EXPECT_EQ(combinations(selector.params), std::vector{id.params}) << id.name();
  }
}

TEST_F(Property, UnitsConvertConsistentlyAndOnlyWithinTheirKind) {
  const std::vector<Strings> kinds{
      {"s", "ms", "us", "µs", "ns"}, {"B/s", "MB/s", "GB/s", "GiB/s"}, {"B", "KiB", "MB"}};
  for (int i = 0; i < tries; ++i) {
    const Strings& kind = kinds[i % kinds.size()];
    const Strings units{one_of(kind), one_of(kind), one_of(kind)};
    const auto factor = [&](int from, int to) {
      return conversion_factor(units[from], units[to]).value();
    };
    EXPECT_NEAR(factor(0, 1) * factor(1, 2) * factor(2, 0), 1, 1e-12) << join(units);
    EXPECT_FALSE(conversion_factor(units[0], one_of(kinds[(i + 1) % kinds.size()])));
  }
}

TEST_F(Property, QuotedWordsSurviveARealShell) {
  Strings words(tries);
  for (std::string& word : words) word = any_text();
  EXPECT_EQ(shell_words(shell_line(words)), words);
  for (const char* shell : {"sh", "bash"}) {
    const Finished printed = run_tool({{shell, "-c", "printf '%s|' " + shell_line(words)}});
    EXPECT_EQ(printed.output, join(words, "|") + "|\n") << shell;
  }
}

TEST_F(Property, AResultSurvivesJsonAndTheStoresBriefFormExactly) {
  for (int i = 0; i < tries; ++i) {
    Result result = full_run().results.front();
    result.id.benchmark = "b" + any_text();
    result.id.params = {
        {"p" + any_text(), any_text()}, {"n", between(INT64_MIN, INT64_MAX)}, {"x", any_number()}};
    result.message = any_text();
    result.metrics = {
        {any_text(), any_text(), Better::higher, any_number(), {any_number(), any_number()}}};
    for (const std::string& text : {dump_json(result), brief_json(result)}) {
      const auto again = parse_json(text, "text").get<Result>();
      EXPECT_EQ(again.id, result.id) << text;
      EXPECT_EQ(again.metrics.at(0).samples, result.metrics[0].samples) << text;
      EXPECT_EQ(dump_json(again), dump_json(result));
    }
  }
}

}  // namespace
}  // namespace paceline::test

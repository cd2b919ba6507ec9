#include "analysis/break_even.hpp"

#include <gmock/gmock.h>

#include "support/sample_records.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// The CPU takes 1 ns for an element. The device takes 0.1 ns after 5 µs, and 0.5 ns to transfer it
// after 100 µs.
class BreakEvens : public testing::Test {
 protected:
  BreakEvens() {
    for (std::int64_t n = 100; n <= 10'000'000; n *= 10) {
      const auto size = static_cast<double>(n);
      run.results.push_back(test::timed_result({"f", {{"n", n}}, "serial"}, 1e-9 * size));
      run.results.push_back(test::timed_result({"f", {{"n", n}}, "cuda"}, 5e-6 + 1e-10 * size));
      run.results.back().metrics.push_back({.name = "upload", .value = 5e-5 + 3e-10 * size});
      run.results.back().metrics.push_back({.name = "download", .value = 5e-5 + 2e-10 * size});
    }
  }

  Result& result(const std::string& name) {
    return *std::ranges::find(run.results, name, [](const Result& each) { return each.id.name(); });
  }

  BreakEven only() const {
    const std::vector<BreakEven> found = find_break_evens(run);
    EXPECT_EQ(found.size(), 1U);
    return found.at(0);
  }

  paceline::Run run;
};

TEST_F(BreakEvens, AreFoundWithAndWithoutTransfers) {
  EXPECT_EQ(only().id.name(), "f@cuda");
  EXPECT_THAT(only().swept, ElementsAre("n"));
  EXPECT_EQ(only().resident, (Crossing{1'000, 10'000}));
  EXPECT_EQ(only().with_transfers, (Crossing{100'000, 1'000'000}));
}

TEST_F(BreakEvens, TheRivalIsTheFastestCpuCaseOfTheSameMachine) {
  run.results.push_back(
      test::timed_result({"f", {{"n", 10'000}, {"threads", 8}}, "omp", "tuned"}, 2e-6));
  run.results.push_back(test::timed_result({"f", {{"n", 100'000}}, "omp"}, 1e-9));
  run.results.back().machine = "elsewhere";
  EXPECT_EQ(only().resident, (Crossing{10'000, 100'000}));
}

TEST_F(BreakEvens, AWinWithinTheSpreadIsNone) {
  result("f/n=10000@cuda").metrics[0] = test::timed_result({}, 0.99e-5).metrics[0];
  EXPECT_EQ(only().resident.from, 100'000);
}

TEST_F(BreakEvens, AWinCountsOnlyIfItLasts) {
  result("f/n=10000000@cuda").metrics[0] = test::timed_result({}, 1).metrics[0];
  EXPECT_EQ(only().resident, (Crossing{.not_at = 10'000'000}));
}

TEST_F(BreakEvens, DoubtfulTimesDecideNothing) {
  result("f/n=10000@cuda").doubts = {{"throttled"}};
  result("f/n=100000@cuda").status = Status::wrong;
  EXPECT_EQ(only().resident, (Crossing{1'000, 1'000'000}));
}

TEST_F(BreakEvens, AFlaggedRivalThatMayBeFasterDeniesTheWin) {
  run.results.push_back(test::timed_result({"f", {{"n", 10'000}}, "omp"}, 5e-6));
  run.results.back().doubts = {{"preempted"}};
  run.results.push_back(test::timed_result({"f", {{"n", 100'000}}, "omp"}, 5e-5));
  run.results.back().doubts = {{"preempted"}};
  EXPECT_EQ(only().resident, (Crossing{1'000, 100'000}));
}

TEST_F(BreakEvens, TransfersThatWereNotTimedAreNotFree) {
  result("f/n=100@cuda").metrics.resize(1);
  EXPECT_FALSE(only().with_transfers);
}

TEST_F(BreakEvens, ParametersThatMoveTogetherAreOneSize) {
  for (Result& each : run.results) {
    each.id.params["m"] = each.id.params["n"];
    each.id.params["steps"] = 3;
  }
  EXPECT_THAT(only().swept, ElementsAre("m", "n"));
  EXPECT_EQ(only().id.name(), "f/steps=3@cuda");
}

TEST_F(BreakEvens, AParameterThatAddsNoWorkIsNoSize) {
  for (Result& each : run.results) each.metrics[0] = test::timed_result({}, 1e-3).metrics[0];
  EXPECT_THAT(find_break_evens(run), IsEmpty());
}

}  // namespace
}  // namespace paceline

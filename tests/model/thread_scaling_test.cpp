#include "model/thread_scaling.hpp"

#include <gmock/gmock.h>

namespace paceline {
namespace {

Result threaded(const std::string& options, const std::string& version, double time,
                double cpu_time, double rate = 1) {
  Result result{.id = {"f" + options + "/threads:4", {}, "gbench"},
                .metrics = {{"time", "s", Better::lower, time},
                            {"cpu_time", "s", Better::lower, cpu_time},
                            {"QPS", "", Better::unknown, rate}}};
  if (!version.empty()) result.facts[gbench_version_fact] = version;
  return result;
}

// The factors are those between the outputs of these releases for one program.
TEST(ThreadScaling, FollowsTheVersionsOfTheLibrary) {
  const auto factors = [](const char* options, const char* before, const char* after) {
    std::vector<double> all;
    for (const char* metric : {"time", "cpu_time", "items_per_second"}) {
      all.push_back(
          thread_scaling(threaded(options, before, 1, 1), threaded(options, after, 1, 1), metric)
              .factor.value_or(0));
    }
    return all;
  };
  using testing::ElementsAre;
  EXPECT_THAT(factors("", before_gbench_versions, "v1.8.5"), ElementsAre(1, 1, 1));
  EXPECT_THAT(factors("", "v1.8.4", "v1.9.1"), ElementsAre(4, 1, 1));
  EXPECT_THAT(factors("", "v1.8.4", "v1.9.5"), ElementsAre(4, 1, 4));
  EXPECT_THAT(factors("", "v1.10.0", "v1.8.4"), ElementsAre(0.25, 1, 0.25));
  EXPECT_THAT(factors("/real_time", "v1.8.4", "v1.9.4"), ElementsAre(4, 1, 0.25));
  EXPECT_THAT(factors("/manual_time", "v1.9.4", "v1.9.5"), ElementsAre(1, 1, 4));
  EXPECT_THAT(factors("/process_time", "v1.8.4", "v1.9.5"), ElementsAre(4, 4, 1));
}

TEST(ThreadScaling, ATimeBelowTheCpuTimeWasDivided) {
  EXPECT_EQ(thread_scaling(threaded("", "", 1, 4), threaded("", "v1.9.1", 4, 4), "time").factor, 4);
  EXPECT_EQ(thread_scaling(threaded("", "", 1, 8), threaded("", "", 4, 8), "time").factor, 1);
}

TEST(ThreadScaling, GivesNoVerdictOnlyWhereAnUnknownVersionWouldExplainTheChange) {
  const auto factor = [](double time, double cpu_time) {
    return thread_scaling(threaded("", "", 1, 4), threaded("", "", time, cpu_time), "time").factor;
  };
  EXPECT_EQ(factor(4, 4), std::nullopt);
  EXPECT_EQ(factor(40, 4), 1);
  EXPECT_EQ(factor(4, 16), 1);
  EXPECT_EQ(factor(1.2, 4), 1);
}

TEST(ThreadScaling, ACounterMayOrMayNotBeARate) {
  const auto factor = [](const char* version, double rate) {
    return thread_scaling(threaded("", "v1.8.4", 1, 4), threaded("", version, 4, 4, rate), "QPS")
        .factor;
  };
  EXPECT_EQ(factor("v1.9.5", 4), std::nullopt);
  EXPECT_EQ(factor("v1.9.5", 1), 1);
  EXPECT_EQ(factor("v1.8.4", 4), 1);
}

}  // namespace
}  // namespace paceline

// Another process's turns on a GPU stay out of a time. bench/shared_gpu.py tries a real GPU.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

// The other process arrives before the case, in its calibration, or among its samples.
class SharedGpu : public CommandTest {
 protected:
  Json results_of(const std::string& options, int status = 0) const {
    const Json results = json_of("paceline run " + program + " " + options, status)["results"];
    EXPECT_EQ(results.size(), 6);
    return results;
  }

  std::string program = shell_line({PACELINE_SIMULATED_GPU});
  std::string stays = "-p turns=1M";
};

TEST_F(SharedGpu, PassingWorkIsWaitedForAndIsInNoSample) {
  for (const Json& result : results_of("-p turns=100")) {
    EXPECT_EQ(result["clock"], "device") << result["params"];
    EXPECT_THAT(result["metrics"][0]["samples"].get<std::vector<double>>(),
                testing::Each(testing::DoubleEq(5e-3)))
        << result["params"];
    EXPECT_THAT(result["flags"].dump(), Not(HasSubstr("GPU")));
  }
}

TEST_F(SharedGpu, LastingWorkLeavesNoTime) {
  for (const Json& result : results_of(stays, 1)) {
    EXPECT_EQ(result["status"], "failed") << result["params"];
    EXPECT_THAT(result["message"].dump(), HasSubstr("another process keeps using the GPU"));
    EXPECT_TRUE(result["metrics"].empty());
  }
}

TEST_F(SharedGpu, WorkIsSeenThoughItPausesAfterEachSample) {
  const std::string options = stays + " -p arrives=3 -p counted=1 -p let_through=10";
  const Json result = json_of("paceline run " + program + " " + options, 1)["results"].at(0);
  EXPECT_THAT(result["message"].dump(), HasSubstr("another process keeps using the GPU"));
}

TEST_F(SharedGpu, OnlyALastingDifferenceBetweenTheClocksFailsACase) {
  const std::string options = " -p arrives=3 -p counted=0 -p let_through=1M -p turns=25,1M";
  const Json results = json_of("paceline run " + program + options, 1)["results"];
  EXPECT_EQ(results.at(0)["metrics"][0]["value"], 5e-3);
  EXPECT_THAT(results.at(1)["message"].dump(), HasSubstr("keeps disagreeing"));
}

TEST_F(SharedGpu, TheOptionGivesAFlaggedTime) {
  for (const Json& result : results_of(stays + " --shared-gpu")) {
    EXPECT_THAT(result["flags"].dump(), HasSubstr("another process used the GPU"))
        << result["params"];
  }
}

TEST_F(SharedGpu, TheOptionFlagsNothingOnAnIdleGpu) {
  for (const Json& result : results_of("--shared-gpu")) {
    EXPECT_THAT(result["flags"].dump(), Not(HasSubstr("GPU")));
  }
}

TEST_F(SharedGpu, TheOptionWaitsForWorkThatPassesAtOnce) {
  const std::string options = " -p arrives=0 -p counted=1 -p turns=8 --shared-gpu";
  const Json result = json_of("paceline run " + program + options)["results"].at(0);
  EXPECT_EQ(result["metrics"][0]["value"], 5e-3);
  EXPECT_THAT(result["flags"].dump(), Not(HasSubstr("GPU")));
}

TEST_F(SharedGpu, AComparisonGivesNoVerdictIfWorkArrivesInItsRounds) {
  const std::string both = "paceline ab " + program + " " + program + " " + stays +
                           " -p arrives=0 -p counted=1 -p quiet_openings=4";
  const std::string failed = json_of(both, 1)["cases"][0].dump();
  EXPECT_THAT(failed, HasSubstr("keeps using the GPU"));
  EXPECT_THAT(failed, Not(HasSubstr("xxxx")));  // the rounds' padding is not in its command
  fs::remove(folder.path() / "openings");
  EXPECT_THAT(json_of(both + " --shared-gpu --budget 2")["cases"][0]["note"].dump(),
              HasSubstr("another process used the GPU"));
}

}  // namespace
}  // namespace paceline::test

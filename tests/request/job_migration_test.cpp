#include "request/job_migration.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "request/job.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;

Job job_in(const std::string& stored) {
  return upgraded_resumption(Json::parse(stored)).at("job");
}

TEST(JobMigration, AStoredComparisonKeepsItsSidesItsGateAndItsLimits) {
  const Job job =
      job_in(read_file(PACELINE_SOURCE_DIR "/tests/fixtures/version-1/comparison-request.json"));

  const Sides& sides = std::get<AbWork>(job.work).sides;
  EXPECT_THAT(sides.base.request.whats, ElementsAre("./stop"));
  EXPECT_EQ(sides.base.request.environment, Settings());
  EXPECT_EQ(sides.next.request.environment, (Settings{{"A", "1"}}));
  EXPECT_EQ(sides.next.side.label, "env.A=1");
  EXPECT_EQ(sides.next.request.timeout, 99);
  EXPECT_EQ(job.verdicts.judging.margin, 0.05);
  EXPECT_THAT(job.verdicts.fail_on, ElementsAre(Verdict::slower));
  EXPECT_EQ(job.id.size(), 16);
}

TEST(JobMigration, AStoredRequestKeepsItsCompilerItsMachinesAndItsAudit) {
  const Job job = job_in(R"({"request": {"whats": ["a.cpp"], "audit": true,
      "build": {"cxx": "clang++", "link": "-lm"}, "venue": {"on": ["slurm://"], "setup": "x"}}})");

  EXPECT_FALSE(std::get<RunWork>(job.work).is_probe);
  EXPECT_EQ(job.request.build.cxx, "clang++");
  EXPECT_EQ(job.request.build.link, "-lm");
  EXPECT_THAT(job.request.remote.on, ElementsAre("slurm://"));
  EXPECT_EQ(job.request.remote.setup, "x");
  EXPECT_EQ(job.request.harness_options, (Settings{{"audit", "1"}}));
}

TEST(JobMigration, AQueuedProbeKeepsItsArrayAndWhatItHasFinished) {
  const Job job = job_in(
      R"({"errand": {"kind": 1, "request": {}, "jobs": 3, "machines": 2, "finished": ["a@omp"]}})");

  EXPECT_TRUE(std::get<RunWork>(job.work).is_probe);
  EXPECT_EQ(job.array_size, 3);
  EXPECT_EQ(job.machines, 2);
  EXPECT_THAT(job.progress.finished, ElementsAre("a@omp"));
}

}  // namespace
}  // namespace paceline

// Other work on a GPU stays out of the times of programs without the harness, and under MPS.
// bench/shared_gpu.py tries a real GPU.
#include "process/files.hpp"
#include "support/futhark_test.hpp"

namespace paceline::test {
namespace {

class GpuLookout : public FutharkTest {
 protected:
  // A shell line that starts other work, by a process that is not paceline's.
  static std::string other_work(int gpu, int seconds = 9999, double share = 1) {
    return fmt::format("echo {} {} 0 $(date -d '{} seconds' +%s.%N) {} 0 >> \"$SIMULATED_WORK\"; ",
                       getpid(), gpu, seconds, share);
  }

  // Its one case runs this shell line.
  void write_manifest(const std::string& line) const {
    folder.script("call", line);
    folder.write("paceline.toml", R"([[suite.own.benchmark]]
name = "user"
run = ["./call"]
metrics = [{ name = "cost", pattern = 'cost ([0-9]+)', unit = "s" }]
)");
  }

  Json result_of(const std::string& line, int status = 0) const {
    return json_of(machine + line, status)["results"].at(0);
  }

  void expect_no_time(const std::string& line) const {
    const Json result = result_of(line, 1);
    EXPECT_THAT(result["message"].dump(), HasSubstr("another process keeps using the GPU"));
    EXPECT_TRUE(result["metrics"].empty());
  }

  void expect_true_time(const std::string& line) const {
    const Json result = result_of(line);
    EXPECT_THAT(result["metrics"].at(0)["samples"].get<std::vector<double>>(), testing::Each(1));
    EXPECT_THAT(result["flags"].dump(), Not(HasSubstr("GPU")));
  }

  void expect_flag(const std::string& line) const {
    EXPECT_THAT(result_of(line)["flags"].dump(), HasSubstr("another process used the GPU"));
  }

  fs::path work = outside.path() / "work";
  std::string machine =
      fmt::format("export SIMULATED_WORK={} LD_LIBRARY_PATH={}; ", shell_line({work}),
                  shell_line({fs::path(PACELINE_SIMULATED_NVML).parent_path()}));
  std::string user = shell_line({PACELINE_GPU_USER});
  std::string run = "paceline run paceline.toml";
};

TEST_F(GpuLookout, ACommandsOwnWorkAndAnIdleProcessAreNoOtherWork) {
  write_manifest(user + " 1");
  expect_true_time(other_work(1, 9999, 0) + run);
}

TEST_F(GpuLookout, LastingWorkLeavesACommandNoTimeOrAFlaggedOne) {
  write_manifest(user + " 1; true");
  expect_no_time(other_work(1, 9999, 0.05) + run);
  expect_flag(run + " --shared-gpu");
}

TEST_F(GpuLookout, PassingWorkIsWaitedForAndIsInNoSample) {
  write_manifest(
      fmt::format("[ -e called ] || {{ {} touch called; }}; {} 0", other_work(0, 2), user));
  expect_true_time(run);
}

TEST_F(GpuLookout, WorkThatArrivesAfterTheFirstCallIsSeen) {
  write_manifest(
      fmt::format("[ ! -e called ] || {{ {} }}; touch called; {} 0", other_work(0), user));
  expect_no_time(run);
}

TEST_F(GpuLookout, WorkThatEndsDuringTheFirstCallIsInNoSample) {
  write_manifest(fmt::format("[ -e called ] || {{ {} touch called; }}; {} 0; sleep 1",
                             other_work(0, 1), user));
  expect_true_time(run + " --budget 0.1");
}

TEST_F(GpuLookout, ALongCallIsNotTimedBesideRareBursts) {
  write_manifest(user + " 0; sleep 3");
  const std::string bursts =
      R"(awk -v now=$(date +%s) 'BEGIN { for (t = now; t < now + 900; t += 2.5)
      printf "1 0 %.1f %.1f 1 0\n", t, t + 0.6 }' >> "$SIMULATED_WORK"; )";
  expect_no_time(other_work(0, 9999, 0) + bursts + run);
}

TEST_F(GpuLookout, ATimeIsFlaggedIfTheDriverCannotTell) {
  write_manifest(user + " 0");
  EXPECT_THAT(result_of("SIMULATED_MIG=1 " + run)["flags"].dump(),
              HasSubstr("other work on the GPU cannot be ruled out"));
}

TEST_F(GpuLookout, WorkOnAnotherGpuDoesNotMatter) {
  write_manifest(user + " 1");
  expect_true_time(other_work(0) + run);
}

TEST_F(GpuLookout, AProgramForTheCpuIsNotWatchedThoughItLoadsTheDriver) {
  write_manifest("echo cost 1; sleep 0.1");
  expect_true_time(other_work(0) + other_work(1) + run);
  EXPECT_FALSE(fs::exists(work.string() + ".asked"));
  write_manifest(user);
  expect_true_time(run);
  EXPECT_TRUE(fs::exists(work.string() + ".asked"));
}

TEST_F(GpuLookout, InAContainerTheGpuIsTheOneWhoseProcessEndsWithTheCall) {
  write_file(work, "7000000 0 0 9e9 1 0\n");
  machine += "export SIMULATED_ID_OFFSET=8000000; ";
  write_manifest(user + " 1");
  expect_true_time(run);
  write_manifest(user + " 0");
  expect_no_time(run);
}

TEST_F(GpuLookout, AComparisonGivesNoVerdictIfWorkArrivesInItsRounds) {
  write_manifest(
      fmt::format("[ -z \"$PACELINE_PADDING\" ] || {{ {} }}; {} 0", other_work(0), user));
  const std::string both = "paceline ab paceline.toml paceline.toml --budget 0.5";
  const Json verdict = json_of(machine + both, 1)["cases"][0];
  EXPECT_EQ(verdict["verdict"], "failed");
  EXPECT_THAT(verdict["note"].dump(), HasSubstr("keeps using the GPU"));
}

TEST_F(GpuLookout, FutharkIsWatched) {
  folder.write("p.fut", "-- ==\n-- input { 1000i64 }\n");
  const std::string line =
      fmt::format("export ON_BENCH={}; ", shell_line({user + " 0"})) + faked() + "run p.fut -b c";
  expect_no_time(other_work(0) + line);
  expect_flag(line + " --shared-gpu");
}

TEST_F(GpuLookout, TheHarnessIsWatchedThisWayOnlyUnderMps) {
  const std::string line = fmt::format("paceline run {} -p arrives=0 -p counted=0",
                                       shell_line({PACELINE_SIMULATED_GPU}));
  EXPECT_EQ(result_of(other_work(0) + line)["status"], "ok");
  expect_no_time(line + " -p mps=1");
}

TEST_F(GpuLookout, TheFlagOutlastsSamplesThatThrottlingHasDropped) {
  expect_flag(other_work(0) + "paceline run " + shell_line({PACELINE_SIMULATED_GPU}) +
              " -p arrives=0 -p counted=0 -p mps=1 -p throttled=1 --shared-gpu");
}

}  // namespace
}  // namespace paceline::test

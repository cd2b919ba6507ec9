#include "support/suite_test.hpp"

namespace paceline::test {
namespace {

class UrRunner : public SuiteTest {
 protected:
  // The filter leaves out the built-in suite, where there is a SYCL compiler.
  const std::string ur = "paceline ur w --filter velocity ";

  void add_suite(const std::string& line, const std::string& keys = "") const {
    const Json run{"sh", "-c", "cd " + shell_line({folder.path()}) + "; " + line};
    folder.write("w/added-suites/velocity-bench.toml",
                 "[suite.velocity-bench]\ngit = '../../theirs'\n" + keys +
                     "\n[[suite.velocity-bench.benchmark]]\nname = 'Hashtable'\n"
                     "format = 'velocity-hashtable'\nrun = " +
                     run.dump());
    commit_in("theirs");
  }

  void add_suite_with_rate() const { add_suite("echo $RATE million keys/second"); }

  static Json saved_result(double rate) {
    return {{"label", "Velocity-Bench Hashtable"},
            {"value", rate},
            {"unit", "M keys/sec"},
            {"lower_is_better", false}};
  }

  void save_as_runner(const std::string& file, double rate) const {
    const Json run{{"results", {saved_result(rate)}}, {"name", "This PR"}, {"date", 1.7e9}};
    folder.write("w/results/" + file, Json(run.dump()).dump());
  }

  std::string report() const { return text_of("benchmark_results.md"); }
};

TEST_F(UrRunner, SavesAndComparesWithBaselineAndEachName) {
  add_suite_with_rate();
  output_of(ur + "--env RATE=100.0 --save baseline");
  EXPECT_THAT(report(), HasSubstr("nothing to compare"));
  EXPECT_THAT(report(), HasSubstr("RATE=100.0"));
  output_of(ur + "--env RATE=40.0 --save old");
  const Finished third = shell(ur + "--env RATE=80.0 --compare old --compare typo");
  EXPECT_EQ(third.exit.code, 0);
  EXPECT_THAT(third.errors, HasSubstr("--compare typo: no finished run"));
  EXPECT_THAT(third.errors, HasSubstr("to run compute-benchmarks too"));
  EXPECT_THAT(report(), HasSubstr("+25"));
  EXPECT_THAT(report(), HasSubstr("-50"));
}

TEST_F(UrRunner, PicksUpTheRunnersResultsOnceAndMatchesTheirLabels) {
  add_suite_with_rate();
  folder.write("w/BENCH_WORKDIR_VERSION", "1.0");
  folder.write("w/results/broken.json", "{");
  folder.write("w/results/first.json", Json::array({saved_result(300).dump()}).dump());
  save_as_runner("8_baseline.json", 900);
  save_as_runner("9_baseline.json", 200);
  save_as_runner("10_baseline.json", 100);
  EXPECT_THAT(shell(ur + "--env RATE=50.0 --compare first").errors, HasSubstr("broken.json"));
  EXPECT_THAT(report(), HasSubstr("+100"));
  EXPECT_THAT(report(), HasSubstr("+500"));
  output_of(ur + "--env RATE=50.0 --compare-type median");
  EXPECT_THAT(report(), HasSubstr("+300"));
  output_of(ur + "--env RATE=50.0 --compare-type average --compare-max 2");
  EXPECT_THAT(report(), HasSubstr("+200"));
  EXPECT_EQ(json_of("paceline runs --workdir w").size(), 4 + 3);
  EXPECT_EQ(text_of("w/results/broken.json"), "{");
}

TEST_F(UrRunner, RepeatsANoisyBenchmarkByTheRunnersRule) {
  add_suite("echo >> calls; echo $((100 + $(wc -l < calls) * STEP)).0 million keys/second");
  const auto calls_with = [&](const std::string& options) {
    return json_of("rm -f calls; " + ur + options)["results"][0]["metrics"][0]["samples"].size();
  };
  EXPECT_EQ(calls_with("--env STEP=0"), 3);
  EXPECT_EQ(calls_with("--env STEP=0 --iterations 1"), 1);
  EXPECT_EQ(calls_with("--env STEP=10"), 15);
  EXPECT_EQ(calls_with("--env STEP=10 --iterations 2 --iterations-stddev 3"), 6);
  EXPECT_EQ(calls_with("--env STEP=10 --stddev-threshold 0.2"), 3);
}

TEST_F(UrRunner, RebuildsUnlessToldNotToAndADryRunDoesNothing) {
  add_suite("echo 1.0 million keys/second",
            "build = 'echo >> " + (folder.path() / "builds").string() + "'");
  output_of(ur + "--dry-run --save never");
  EXPECT_THAT(report(), HasSubstr("# Summary"));
  EXPECT_TRUE(json_of("paceline runs --workdir w").empty());
  for (const char* option : {"", "", "--no-rebuild"}) output_of(ur + option);
  EXPECT_EQ(text_of("builds"), "\n\n");
}

TEST_F(UrRunner, AFailureIsReportedAndCanEndTheRun) {
  add_suite("sleep 60");
  output_of("paceline suite update velocity-bench --workdir w --benchmark later --run true");
  EXPECT_EQ(json_of(ur + "--timeout 0.5", 1)["results"].size(), 2);
  EXPECT_THAT(report(), HasSubstr("time limit"));
  EXPECT_EQ(json_of(ur + "--timeout 0.5 --exit-on-failure", 1)["results"].size(), 1);
  EXPECT_EQ(json_of("paceline ur w --filter 'velocity-bench later'")["results"].size(), 1);
}

TEST_F(UrRunner, RunsUnderTheAdapterOrSaysThatThereIsNone) {
  add_suite("echo {adapter} {ur} $UR_ADAPTERS_FORCE_LOAD > seen; echo 1.0 million keys/second");
  const fs::path adapter = folder.write("ur/lib64/libur_adapter_cuda.so", "");
  EXPECT_THAT(refusal_of(ur + "--ur ur"), HasSubstr("libur_adapter_level_zero.so"));
  output_of("paceline run velocity-bench --once --workdir w --ur ur --adapter cuda");
  EXPECT_EQ(text_of("seen"),
            "cuda " + (folder.path() / "ur").string() + " " + adapter.string() + "\n");
}

TEST_F(UrRunner, APresetChoosesAmongTheSuites) {
  add_suite_with_rate();
  folder.write("w/added-suites/umf.toml", "[[suite.umf.benchmark]]\nname = 'pool'\nrun = 'true'");
  const auto cases_of = [&](const std::string& preset) {
    return json_of("RATE=1.0 paceline ur w --filter 'velocity|umf' --preset " + preset)["results"]
        .size();
  };
  EXPECT_EQ(cases_of("Full"), 2U);
  EXPECT_EQ(cases_of("normal"), 1U);
  EXPECT_EQ(cases_of("UMF"), 1U);
  EXPECT_THAT(refusal_of(ur + "--preset Gromacs"),
              HasSubstr("or one suite: overhead, apps, umf, velocity-bench"));
}

TEST_F(UrRunner, RefusesASettingThatReachesNoCase) {
  add_suite("echo 1.0 million keys/second");
  for (const std::string name : {"cxxflags", "cudaflags", "link", "device"}) {
    EXPECT_THAT(refusal_of(ur + "--" + name + "=-O0"), HasSubstr("`" + name + "` has no effect"));
  }
  EXPECT_TRUE(json_of("paceline runs --workdir w").empty());
  folder.write("ur/lib/libur_adapter_cuda.so", "");
  output_of(ur + "--ur ur --adapter cuda");
  add_suite("echo 1.0 million keys/second", "build = 'echo {cxxflags}'");
  output_of(ur + "--cxxflags=-O0");
}

TEST_F(UrRunner, WritesThePageWithTheHistoryOfItsNames) {
  add_suite("echo 1.0 million keys/second");
  output_of(ur + "--save baseline");
  output_of(ur + "--output-html");
  const std::string page = text_of("benchmark_results.html");
  EXPECT_THAT(page, HasSubstr("<!doctype html>"));
  EXPECT_THAT(page, HasSubstr("velocity-bench/"));
  EXPECT_THAT(page, HasSubstr("baseline"));
}

TEST_F(UrRunner, SaysWhatItCannotDo) {
  EXPECT_THAT(refusal_of("paceline ur"), HasSubstr("work directory"));
  EXPECT_THAT(refusal_of(ur + "--build-igc"), HasSubstr("needs --compute-runtime"));
  EXPECT_THAT(refusal_of(ur + "--env A"), HasSubstr("--env"));
  EXPECT_THAT(refusal_of(ur + "--iterations 0"), HasSubstr("whole number"));
}

}  // namespace
}  // namespace paceline::test

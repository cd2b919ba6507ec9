#include "support/suite_test.hpp"

namespace paceline::test {
namespace {

class ManifestOutput : public SuiteTest {
 protected:
  void write_entry(const std::string& keys) const {
    write_manifest("[[suite.s.benchmark]]\nname = 'b'\n" + keys + "\n");
  }

  Json result_with(const std::string& keys, int status = 0) const {
    write_entry(keys);
    return results_of("s", status).at(0);
  }

  // Copy takes as many microseconds as $COPY says.
  void write_reporter() const {
    folder.script("report", R"(echo TestCase,Mean,Median,StdDev,Min,Max,Type
echo "Copy(api=sycl),9,${COPY:-4},1%,1,20,[CPU],[us]"
echo 'Fill(api=sycl),7,8,1%,1,20,[GPU],bw [GB/s]'
test -z "$BAD" || echo 'Sum(api=sycl),VERIF_FAIL')");
  }

  const std::string took = "metrics = { name = 't', pattern = 'took (\\S+)', unit = 'ms' }\n";
};

TEST_F(ManifestOutput, AListingThatOverrunsTheBudgetSaysSoFirst) {
  write_reporter();
  // The calls go on only after the warning: it comes during a long call, or from a forecast.
  const std::string wait =
      "until grep -q 'budget 0.1 cannot be kept: calling' err; do sleep 0.05; done";
  const std::string forecast =
      "if [ {i} = 1 ]; then sleep 0.6; else grep -q budget err || exit; fi";
  for (const std::string& start : {wait, forecast}) {
    write_entry("run = \"" + start +
                "; ./report # {i}\"\nformat = 'compute-benchmarks'\n"
                "params = { i = [1, 2] }");
    output_of("paceline run s --filter Copy --budget 0.1 --timeout 60 2>err");
  }
}

TEST_F(ManifestOutput, AFormatGivesACaseForEachResult) {
  write_reporter();
  write_entry("run = './report'\nformat = 'compute-benchmarks'");
  const Json results = results_of("s --env BAD=1", 1);
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0]["benchmark"], "s/b/Copy(api=sycl)");
  EXPECT_DOUBLE_EQ(main_value(results[0]), 4e-6);
  EXPECT_EQ(main_value(results[1]), 8);
  EXPECT_EQ(results[1]["metrics"][0]["better"], "higher");
  EXPECT_EQ(results[2]["status"], "wrong");
}

TEST_F(ManifestOutput, AbJudgesEachResultOfAFormat) {
  write_reporter();
  write_entry("run = './report'\nformat = 'compute-benchmarks'\nresults = ['Copy(api=sycl)']");
  const Json cases =
      json_of("paceline ab s --base env.COPY=4 --new env.COPY=6 --budget 60")["cases"];
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0]["verdict"], "slower");
  EXPECT_NEAR(cases[0]["ratio"], 1.5, 1e-6);
}

TEST_F(ManifestOutput, AResultThatIsNotReportedFails) {
  write_reporter();
  EXPECT_THAT(result_with("run = './report'\nformat = 'compute-benchmarks'\nresults = 'Gone'",
                          1)["message"],
              HasSubstr("the output has Copy(api=sycl), Fill(api=sycl)"));
  EXPECT_EQ(result_with("run = 'echo hello'\nformat = 'gbench'", 1)["status"], "failed");
}

TEST_F(ManifestOutput, AFormatOfOneResultKeepsTheEntrysNameAndIsCalledOnce) {
  const Json result = result_with(
      "run = 'echo >> calls; echo 12.5 million keys/second'\nformat = 'velocity-hashtable'");
  EXPECT_EQ(result["benchmark"], "s/b");
  EXPECT_EQ(main_value(result), 12.5);
  EXPECT_EQ(text_of("calls"), "\n");
}

TEST_F(ManifestOutput, ReadsOnlyWhatThisCallWroteToTheFile) {
  const fs::path log = folder.write("7.log", "took 1\n");
  const auto written = fs::last_write_time(log);
  const std::string keys = took + "params = { n = 7 }\nfile = '{n}.log'\n";
  EXPECT_THAT(result_with(keys + "run = 'echo took 9'", 1)["message"], HasSubstr("did not write"));
  EXPECT_EQ(fs::last_write_time(log), written);
  EXPECT_DOUBLE_EQ(main_value(result_with(keys + "run = 'echo took 2 >> 7.log'")), 0.002);
  for (int i = 0; i < 2; ++i) {
    EXPECT_DOUBLE_EQ(main_value(result_with(keys + "run = 'echo took 3 > 7.log'")), 0.003);
  }
}

TEST_F(ManifestOutput, APassedCheckVerifiesAndAFailedOneGetsNoTime) {
  const std::string keys = took + "run = 'echo took 1; echo sum 42'\n";
  EXPECT_TRUE(result_with(keys)["verified"].is_null());
  for (const char* check :
       {"pattern = '^sum 42$'", "command = 'grep -qx sum.42 $PACELINE_STDOUT'"}) {
    EXPECT_EQ(result_with(keys + "check." + check)["verified"], true) << check;
  }
  for (const char* check : {"pattern = '^sum 4$'", "command = 'grep -qx sum.4 $PACELINE_STDOUT'"}) {
    const Json result = result_with(keys + "check." + check, 1);
    EXPECT_EQ(result["status"], "wrong") << check;
    EXPECT_EQ(result["verified"], false);
    EXPECT_TRUE(result["metrics"].empty());
  }
  EXPECT_EQ(result_with(keys + "check.command = './no-such-check'", 1)["status"], "failed");
}

TEST_F(ManifestOutput, AWrongSideGetsNoVerdict) {
  write_entry(took + "run = 'echo took 1 $ANSWER'\ncheck.command = 'grep -q 42 $PACELINE_STDOUT'");
  const Json judged =
      json_of("paceline ab s --base env.ANSWER=42 --new env.ANSWER=0", 1)["cases"][0];
  EXPECT_EQ(judged["verdict"], "failed");
  EXPECT_THAT(judged["note"], HasSubstr("new side wrong"));
}

TEST_F(ManifestOutput, APlaceholderWithoutItsOptionIsNeverEmpty) {
  EXPECT_THAT(result_with("run = 'ls {ur}/'", 1)["message"], HasSubstr("add --ur DIR"));
  EXPECT_EQ(results_of("paceline.toml")[0]["status"], "skipped");
}

}  // namespace
}  // namespace paceline::test

// What the two sides of `ab` can be. tests/measure has the rounds, and tests/stats the verdicts.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class PairedSides : public CommandTest {
 protected:
  // The one case of a short comparison, which must have been measured on both sides.
  Json measured_case(const std::string& arguments) const {
    const Json comparison = json_of("paceline ab --budget 0.2 " + arguments);
    EXPECT_EQ(comparison["paired"], true);
    EXPECT_EQ(comparison["cases"].size(), 1) << comparison;
    EXPECT_GT(comparison["cases"].at(0)["rounds"], 0);
    return comparison["cases"].at(0);
  }

  const std::string triad = "stream/triad/n=1000/type=f32 ";
};

TEST_F(PairedSides, TwoBackEndsOrVariants) {
  EXPECT_EQ(measured_case(triad + "--base backend=serial:portable --new backend=opencl")["backend"],
            "opencl");
  EXPECT_EQ(measured_case(triad + "-b serial --new variant=tuned")["variant"], "tuned");
}

TEST_F(PairedSides, TwoCompilers) {
  measured_case(triad + "-b serial:portable --base cxx=g++ --new cxx=clang++-19");
  const Json stored = json_of("paceline show last");
  EXPECT_THAT(stored["toolchain"]["cxx"].get<std::string>(), HasSubstr("clang"));
  EXPECT_THAT(stored["base"]["settings"]["toolchain.cxx"].get<std::string>(), HasSubstr("g++"));
}

TEST_F(PairedSides, TwoValuesOfAParameter) {
  const Json each =
      measured_case("stream/triad -p type=f32 -b serial:portable --base p.n=10 --new p.n=20");
  EXPECT_EQ(each["params"]["n"], 20);
}

TEST_F(PairedSides, TwoSourceFiles) {
  output_of("paceline init old && paceline init new");
  EXPECT_EQ(measured_case("old.cpp new.cpp -b serial -p n=10 -p type=f32")["benchmark"], "new");
}

TEST_F(PairedSides, AWrongSideIsNotTimed) {
  const std::string faults = shell_line({source_file("tests/benchmarks/faults.cpp")});
  const Json each =
      json_of(
          "paceline ab -b serial --filter ^copy --base p.fault=none --new p.fault=short " + faults,
          1)["cases"]
          .at(0);
  EXPECT_EQ(each["verdict"], "failed");
  EXPECT_EQ(each["rounds"], 0);
  EXPECT_THAT(each["note"].get<std::string>(), HasSubstr("new side wrong: y[999]"));
}

TEST_F(PairedSides, ADroppingRateIsSlowerAndTheResultIsStored) {
  folder.write("paceline.toml", R"([suite.s]
[[suite.s.benchmark]]
name = "b"
run = "echo $RATE GB/s"
metrics = [{ name = "rate", pattern = '(\d+) GB', unit = "GB/s" }])");
  const std::string table = output_of(
      "paceline ab --base env.RATE=100 --new env.RATE=80 --save drop --fail-on slower -o out.md",
      3);
  EXPECT_THAT(table, testing::ContainsRegex(R"(slower .*\+25\.0%)"));
  EXPECT_EQ(output_of("paceline show drop"), table);
  EXPECT_EQ(output_of("paceline show drop --format md"), read_file(folder.path() / "out.md"));
}

TEST_F(PairedSides, AShortBudgetIsSaidAndLeavesTheCaseUnresolved) {
  const Finished finished =
      shell("paceline ab 'sleep 0.2' 'sleep 0.21' --budget 0.5 --fail-on unresolved");
  EXPECT_EQ(finished.exit.code, 3);
  EXPECT_THAT(finished.errors, HasSubstr("cannot cover the 9 rounds"));
  EXPECT_THAT(finished.errors, HasSubstr("1 case stayed unresolved"));
}

TEST_F(PairedSides, CalibrationReportsFalseAlarmsAndThreeChanges) {
  const std::string report = output_of("paceline calibrate --budget 2");
  for (const char* part : {" of 20 suites", "\n1.0% ", "\n2.0% ", "\n5.0% "})
    EXPECT_THAT(report, HasSubstr(part));
}

}  // namespace
}  // namespace paceline::test

// `paceline run --audit`, on checks that are sound and on checks that are not.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Audit : public CommandTest {
 protected:
  static std::string weak_run(const std::string& options) {
    return "paceline run --once " + shell_line({source_file("tests/benchmarks/weak_checks.cpp")}) +
           " " + options;
  }

  std::string finding(const std::string& weakness) const {
    const std::string line = weak_run("-b opencl -p weakness=" + weakness);
    EXPECT_EQ(json_of(line)["results"][0]["status"], "ok");
    const Json result = json_of(line + " --audit", 1)["results"][0];
    EXPECT_EQ(result["status"], "failed");
    return result["message"];
  }
};

TEST_F(Audit, ASoundCheckCatchesEverySpoiling) {
  const Finished finished = shell(weak_run("-b serial,opencl --audit"));
  EXPECT_EQ(finished.exit.code, 0) << finished.output;
  EXPECT_THAT(finished.errors, HasSubstr("audit: caught 24 spoilings in 2 cases"));
  EXPECT_EQ(json_of("paceline show last")["results"][1]["spoilings"], 12);
}

TEST_F(Audit, NamesTheSpoilingThatWasMissed) {
  EXPECT_THAT(finding("tiny-change"), HasSubstr("nothing was written to y"));
  EXPECT_THAT(finding("loose"), HasSubstr("y[50] was off by 5."));
  EXPECT_THAT(finding("tiny-end"), HasSubstr("y[99] was stale"));
  EXPECT_THAT(finding("coarse"), HasSubstr("rounded its inputs to bf16"));
  EXPECT_THAT(finding("no-reference"), HasSubstr("without a c.reference"));
}

TEST_F(Audit, ACheckThatAnIdleCallPassesIsWrongWithoutIt) {
  const std::string source = shell_line({source_file("tests/benchmarks/weak_checks.cpp")});
  const Json run = json_of("paceline run " + source + " -b serial -p weakness=tiny-change", 1);
  EXPECT_EQ(run["results"][0]["status"], "wrong");
  EXPECT_THAT(run["results"][0]["message"].get<std::string>(), HasSubstr("does nothing"));
}

TEST_F(Audit, TheOtherBuiltInSuitesPass) {
  // An audit calls the reference some fifty times, which takes a minute for each of the largest.
  output_of("paceline run --once --audit stream reduction -b serial:portable --exclude n=67108864");
  output_of("paceline run --once stream -b serial:portable --size large");
  output_of("paceline run --once --audit overhead -b opencl");
}

TEST_F(Audit, SaysWhatItCannotReach) {
  EXPECT_THAT(shell("paceline run --once --audit --driver command true").errors,
              HasSubstr("1 case had no array to spoil"));
}

}  // namespace
}  // namespace paceline::test

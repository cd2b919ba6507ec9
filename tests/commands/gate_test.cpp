// --fail-on with stored runs, and what `ab` keeps of a case that it has not decided.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

// Its cases print the times that the files cost1 and cost2 hold.
class Gate : public CommandTest {
 protected:
  Gate() {
    write_manifest("[1, 2]");
    set_costs(100, 100);
  }

  void write_manifest(const std::string& values) const {
    write_file(folder.path() / "paceline.toml", R"toml(
[[suite.s.benchmark]]
name = "p"
run = "echo took $(cat cost{i}) ms"
metrics = [{ name = "time", pattern = 'took ([0-9.]+) ms', unit = "ms" }]
params = { i = )toml" + values + " }\n");
  }

  void set_costs(int first, int second) const {
    output_of(fmt::format("echo {} > cost1; echo {} > cost2", first, second));
  }

  const std::string run = "paceline run --budget 0.1 ";
};

TEST_F(Gate, ARunThatTripsItIsNotTheBaselineUntilItIsAccepted) {
  const std::string gated = run + "--save baseline --fail-on slower";
  output_of(gated);
  set_costs(100, 300);
  output_of(gated, 3);
  const Finished retry = shell(gated);
  EXPECT_EQ(retry.exit.code, 3);
  const std::string accept = "paceline runs rename baseline-rejected baseline";
  EXPECT_THAT(retry.errors, HasSubstr(accept));
  output_of(accept);
  output_of(gated);
}

TEST_F(Gate, HoldsForASingleCallAndAfterAnInterruption) {
  output_of(run + "--save baseline");
  set_costs(900, 900);
  output_of("paceline run --once --save baseline --fail-on slower", 3);
  // The second case waits for the FIFO, which is open at both ends once the shell goes on.
  output_of("rm cost2; mkfifo cost2; " + run +
                "--save baseline --fail-on slower & exec 3>cost2; kill $!; wait $!",
            130);
  output_of("rm cost2; echo 900 >cost2; paceline run --resume", 3);
  output_of(run + "--fail-on slower", 3);
}

TEST_F(Gate, OnlyANameThatItComparesWithIsWithheld) {
  output_of(run + "--save nightly");
  set_costs(300, 300);
  output_of(run + "--compare nightly --save nightly --fail-on slower", 3);
  output_of(run + "--compare nightly --save pr-7 --fail-on slower", 3);
  output_of("paceline compare nightly pr-7 --fail-on slower", 3);
  output_of("paceline compare nightly nightly-rejected --fail-on slower", 3);
}

TEST_F(Gate, AFilteredBaselineHidesNoOtherCase) {
  output_of(run + "--save baseline");
  output_of(run + "--save baseline -p i=1");
  set_costs(100, 900);
  EXPECT_THAT(output_of(run + "-p i=2 --fail-on slower", 3), HasSubstr("an earlier run's is used"));
  output_of("paceline compare baseline last --fail-on slower", 3);
  write_manifest("[1]");
  output_of(run + "--fail-on removed", 3);
  output_of(run + "--save baseline");
  output_of(run + "--fail-on removed");
}

TEST_F(Gate, AFailedCaseHidesNoEarlierValue) {
  output_of(run + "--save baseline");
  output_of("rm cost2; " + run + "--save baseline", 1);
  set_costs(100, 900);
  output_of(run + "--fail-on slower", 3);
}

TEST_F(Gate, RunsWithNoCaseInCommonDoNotPass) {
  output_of(run + "-p i=1 -o one.json; " + run + "-p i=2 -o two.json");
  const Finished gated = shell("paceline compare one.json two.json --fail-on slower");
  EXPECT_EQ(gated.exit.code, 2);
  EXPECT_THAT(gated.errors, HasSubstr("one.json and two.json have no case in common"));
  output_of(run + "-p i=2 --compare one.json --fail-on slower", 2);
  output_of("paceline compare one.json two.json");
}

TEST_F(Gate, AnEntryThatRunSkipsDoesNotFailInAb) {
  output_of(R"(printf '[[suite.s.benchmark]]\nname="q"\nrun="ls {sycl}"\n' >> paceline.toml)");
  EXPECT_THAT(output_of(run), HasSubstr("skipped"));
  const Json cases = json_of("paceline ab --base env.A=1 --new env.A=2 --budget 0.2")["cases"];
  ASSERT_EQ(cases.size(), 3);
  EXPECT_EQ(cases[2]["verdict"], "unresolved");
  EXPECT_THAT(cases[2]["note"].get<std::string>(), HasSubstr("skipped on both sides"));
}

TEST_F(Gate, AResumedComparisonGoesOnFromItsRounds) {
  const Json before =
      json_of("paceline ab -p i=1 --base env.A=1 --new env.A=2 --margin 0 --budget 1")["cases"][0];
  const Json after = json_of("paceline ab --resume last --budget 1")["cases"][0];
  ASSERT_GT(before["rounds"], 0);
  ASSERT_GT(after["rounds"], before["rounds"]);
  for (std::size_t i = 0; i < before["played"].size(); ++i)
    EXPECT_EQ(after["played"][i], before["played"][i]);
}

TEST_F(Gate, ACallThatOutlastsTheBudgetIsAnnouncedWhileItRuns) {
  write_file(folder.path() / "wait", "until grep -q 'cannot be kept' errors; do sleep 0.1; done");
  output_of("paceline run --driver command 'sh wait' --budget 0.1 --timeout 60 2>errors");
}

}  // namespace
}  // namespace paceline::test

// `ab` between revisions, and `bisect`, on a Make project whose program prints its own cost.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Revisions : public CommandTest {
 protected:
  Revisions() {
    folder.write("Makefile", "bench: cost\n\tgrep -q ms cost\n\tcp cost bench\n");
    folder.write("paceline.toml", R"([suite.mine]
build = [["make"]]
[[suite.mine.benchmark]]
name = "cost"
run = ["cat", "bench"]
metrics = [{ name = "cost", pattern = '(\d+) ms', unit = "ms" }])");
    output_of("git init -q -b main");
  }

  // The commits are tagged c0, c1 and so on. A cost of 0 does not build.
  void commit_costs(const std::vector<int>& costs) const {
    for (int index = 0; const int cost : costs) {
      folder.write("cost", cost > 0 ? fmt::format("{} ms\n", cost) : "broken\n");
      output_of(fmt::format(
          "git add -A && git commit -q --allow-empty -m 'change {0}' && git tag c{0}", index++));
    }
  }

  std::string hash_of(const std::string& revision) const {
    return std::string(trim(output_of("git rev-parse " + revision)));
  }
  std::string state() const { return output_of("find . -printf '%p %s %T@\\n' | sort"); }
  double ratio_of(const std::string& sides) const {
    return json_of("paceline ab " + sides)["cases"].at(0)["ratio"];
  }
};

TEST_F(Revisions, AreComparedWithoutTouchingTreeOrIndex) {
  commit_costs({100, 110});
  folder.write("cost", "150 ms\n");
  const std::string before = state();
  EXPECT_NEAR(ratio_of("--base rev=c0 --new rev=HEAD"), 1.1, 1e-9);
  EXPECT_NEAR(ratio_of("--base rev=c0 --new rev=."), 1.5, 1e-9);
  EXPECT_EQ(state(), before);
}

TEST_F(Revisions, ANewUserIsShownAManifestAndHowToNameRevisions) {
  commit_costs({100, 110});
  EXPECT_THAT(refusal_of("paceline ab c0 c1"), HasSubstr("--base rev=c0"));
  const std::string advice =
      refusal_of("rm paceline.toml && paceline ab --base rev=c0 --new rev=c1");
  folder.write("paceline.toml", advice.substr(advice.find("[suite")));
  folder.script("my_benchmark", "true");
  EXPECT_EQ(json_of("paceline run --once")["results"].size(), 1);
}

TEST_F(Revisions, ThreeDotsMeanTheMergeBase) {
  commit_costs({100, 200});
  output_of("git checkout -q -b topic c0 && echo 120 ms >cost && git commit -qam topic");
  EXPECT_NEAR(ratio_of("--base rev=main...HEAD --new rev=HEAD"), 1.2, 1e-9);
}

TEST_F(Revisions, OneThatDoesNotBuildIsAFailure) {
  commit_costs({100, 0});
  EXPECT_THAT(output_of("paceline ab --base rev=c0 --new rev=c1", 1), HasSubstr("does not build"));
}

TEST_F(Revisions, AShallowCloneIsToldWhatToRun) {
  commit_costs({100, 110});
  const std::string clone = shell_line({outside.path() / "clone"});
  output_of("git clone -q --depth 1 \"file://$PWD\" " + clone);
  const std::string message =
      refusal_of("cd " + clone + " && paceline ab --base rev=HEAD~1 --new rev=HEAD");
  EXPECT_THAT(message, testing::ContainsRegex("git .*fetch.*--unshallow"));
}

TEST_F(Revisions, ASourceFileIsBuiltAsItWas) {
  output_of("paceline init kernel");
  commit_costs({100});
  output_of("sed -i 's/a \\* x/x/' kernel.cpp");
  const Json each =
      json_of("paceline ab kernel.cpp -b serial -p n=9 -p type=f32 --base rev=HEAD --new rev=.",
              1)["cases"]
          .at(0);
  EXPECT_THAT(each["note"].get<std::string>(), testing::StartsWith("new side wrong"));
}

TEST_F(Revisions, BisectFindsTheCulpritPastCommitsThatDoNotBuild) {
  commit_costs({100, 100, 100, 0, 0, 100, 110, 110, 110});
  const std::string before = state();
  const Finished finished = shell("paceline bisect c0 c8 mine/cost");
  EXPECT_TRUE(finished.exit.ok());
  EXPECT_THAT(finished.output, HasSubstr(hash_of("c6") + " is the first slow commit: change 6"));
  EXPECT_THAT(finished.errors, HasSubstr("skipped"));
  EXPECT_EQ(state(), before);
}

TEST_F(Revisions, BisectGivesARangeWhereTheCulpritDoesNotBuild) {
  commit_costs({100, 100, 0, 110, 110});
  const std::string output = output_of("paceline bisect c0 c4");
  EXPECT_THAT(output, HasSubstr("could not be measured"));
  EXPECT_THAT(output, Not(HasSubstr("first slow commit")));
}

TEST_F(Revisions, BisectReportsAWrongCommitAndDoesNotJudgeItsTime) {
  folder.write("paceline.toml",
               read_file(folder.path() / "paceline.toml") + "\ncheck.pattern = '^1'\n");
  commit_costs({100, 200, 110});
  const std::string output = output_of("paceline bisect c0 c2");
  EXPECT_THAT(output,
              testing::ContainsRegex("change 1\n +new side wrong: .*\n +repeat: .*cat bench"));
  EXPECT_THAT(output, Not(HasSubstr("first slow commit")));
}

TEST_F(Revisions, BisectFindsTheCommitThatBroughtRareSlowCalls) {
  const std::string calls = shell_line({outside.path() / "calls"});
  folder.write("paceline.toml", R"([[suite.mine.benchmark]]
name = "cost"
run = "sh stall"
metrics = [{ name = "cost", pattern = '(\d+) ms', unit = "ms" }])");
  folder.write("stall", fmt::format(R"(read cost unit <cost
if [ $cost -gt 100 ]; then echo >>{0}; [ $(($(wc -l <{0}) % 20)) = 0 ] || cost=100; fi
echo $cost ms)",
                                    calls));
  commit_costs({100, 100, 3000, 3000, 3000});
  EXPECT_THAT(output_of("paceline bisect c0 c4 --budget 200"),
              HasSubstr(hash_of("c2") + " is the first slow commit"));
}

TEST_F(Revisions, BisectRefusesASettingThatReachesNothing) {
  commit_costs({100, 110});
  EXPECT_THAT(refusal_of("paceline bisect c0 c1 --threads 2"),
              HasSubstr("`threads` has no effect"));
}

TEST_F(Revisions, BisectBlamesNobodyWithoutASlowDown) {
  commit_costs({100, 120, 100});
  EXPECT_THAT(output_of("paceline bisect c0 c2"), HasSubstr("Nothing was bisected"));
}

TEST_F(Revisions, BisectBuildsAnotherRepositoryWithItsOwnCommand) {
  commit_costs({100, 100, 130, 130, 130});
  outside.write("user/paceline.toml", R"([suite.user]
[[suite.user.benchmark]]
name = "runtime"
run = "cat \"$RUNTIME/bench\""
metrics = [{ name = "cost", pattern = '(\d+) ms', unit = "ms" }])");
  const std::string output = output_of(
      fmt::format("cd {} && paceline bisect c0 c4 --repo {} --build make --env RUNTIME={{repo}}",
                  shell_line({outside.path() / "user"}), shell_line({folder.path()})));
  EXPECT_THAT(output, HasSubstr(hash_of("c2") + " is the first slow commit"));
}

}  // namespace
}  // namespace paceline::test

#include "support/http_server.hpp"
#include "support/suite_test.hpp"

namespace paceline::test {
namespace {

class AddedSuite : public SuiteTest {
 protected:
  AddedSuite() { commit_in("theirs", "echo took 10 > in"); }

  void add(const std::string& options = "") const {
    output_of("paceline suite add Hash --git theirs --build 'cp in out' --run 'cat out' " + took +
              options);
  }

  double value() const { return main_value(results_of("hash").at(0)); }

  const std::string took = "--pattern 'took (\\d+)' --unit s ";
};

TEST_F(AddedSuite, RunsByItsNameFromAnyFolderAndOutlastsCleaning) {
  add("--workdir w --benchmark insert -p n=1,2 --check-pattern took");
  output_of("paceline clean --workdir w");
  const Json results =
      json_of("cd theirs && paceline run hash/insert/n=2 --once --workdir ../w")["results"];
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0]["benchmark"], "Hash/insert");
  EXPECT_EQ(results[0]["verified"], true);
  EXPECT_EQ(main_value(results[0]), 10);
  EXPECT_THAT(output_of("paceline suite list --workdir w"), HasSubstr("1 benchmark"));
}

TEST_F(AddedSuite, FollowsItsBranchUnlessNothingIsRebuilt) {
  add();
  commit_in("theirs", "git tag v1 && echo took 20 > in");
  EXPECT_EQ(main_value(results_of("hash --no-rebuild").at(0)), 10);
  EXPECT_EQ(value(), 20);
  output_of("paceline suite update hash --rev v1");
  EXPECT_EQ(value(), 10);
}

TEST_F(AddedSuite, GainsBenchmarksWhoseTextStaysAsTyped) {
  add();
  const std::string text = "it's \"a\\b\" # ü\n[x]";
  output_of("paceline suite update hash --benchmark more --run 'printenv TEXT > '$PWD/got --env " +
            shell_line({"TEXT=" + text}));
  EXPECT_EQ(results_of("hash").size(), 2);
  EXPECT_EQ(text_of("got"), text + "\n");
  EXPECT_THAT(refusal_of("paceline suite update hash --run true"), HasSubstr("--benchmark"));
}

TEST_F(AddedSuite, AMistakeChangesNothing) {
  add();
  const std::string before = read_file(workdir / "added-suites/hash.toml");
  const std::map<std::string, std::string> mistakes{
      {"add hash --git theirs --run true", "there already"},
      {"add ../x --git theirs --run true", "cannot be called"},
      {"add stream --git theirs --run true", "built in"},
      {"add x --run true", "--git URL or --archive URL"},
      {"add x --git theirs", "--run"},
      {"add x --git nowhere --run true", "cannot fetch"},
      {"update hash --rev v9", "no revision \"v9\""},
      {"update hash --run '{bild}'", "unknown placeholder {bild}"},
      {"update hash --format csv", "unknown format"},
      {"remove hash hush", "the nearest are hash"},
  };
  for (const auto& [words, message] : mistakes) {
    EXPECT_THAT(refusal_of("paceline suite " + words), HasSubstr(message));
  }
  EXPECT_EQ(output_of("ls \"$PACELINE_WORKDIR/added-suites\""), "hash.toml\n");
  EXPECT_EQ(read_file(workdir / "added-suites/hash.toml"), before);
}

TEST_F(AddedSuite, RemovingKeepsItsRuns) {
  add();
  results_of("hash --save kept");
  output_of("paceline suite remove HASH");
  EXPECT_THAT(refusal_of("paceline run hash"), HasSubstr("no benchmark"));
  EXPECT_EQ(output_of("find \"$PACELINE_WORKDIR/projects\" -name out"), "");
  EXPECT_THAT(output_of("paceline show kept"), HasSubstr("Hash/main"));
}

TEST_F(AddedSuite, TakesTheRecipeThatItsSourceHas) {
  folder.write("theirs/paceline.toml", R"([component.lib]
build = "cp in {build}"
[suite.own]
needs = "lib"
[[suite.own.benchmark]]
name = "b"
run = "cat {lib.build}/in"
metrics = { name = "t", pattern = 'took (\d+)', unit = "s" })");
  commit_in("theirs");
  output_of("paceline suite add hash --git theirs --rev main");
  EXPECT_EQ(value(), 10);
}

TEST_F(AddedSuite, PinsAnArchiveToItsFirstDownload) {
  HttpServer server;
  output_of("tar czf t.tgz theirs/in");
  output_of("paceline suite add hash --run 'cat in {data}/d' " + took + "--archive " +
            server.offer("/t.tgz", text_of("t.tgz")) + " --data " + server.offer("/d", "1"));
  EXPECT_THAT(read_file(workdir / "added-suites/hash.toml"),
              HasSubstr(output_of("sha256sum t.tgz").substr(0, 64)));
  EXPECT_EQ(value(), 10);
  EXPECT_EQ(server.requests("/t.tgz"), 1);
}

TEST_F(AddedSuite, IsComparedAndBisectedOverItsOwnHistory) {
  add();
  commit_in("theirs", "git tag good");
  commit_in("theirs", "echo took 15 > in");
  const std::string culprit = output_of("git -C theirs rev-parse HEAD").substr(0, 40);
  commit_in("theirs");
  output_of("git -C theirs tag bad");
  EXPECT_EQ(
      json_of("paceline ab hash --base rev=good --new rev=bad --budget 60")["cases"][0]["verdict"],
      "slower");
  EXPECT_THAT(output_of("paceline bisect good bad hash --budget 60"),
              HasSubstr(culprit + " is the first slow commit"));
}

}  // namespace
}  // namespace paceline::test

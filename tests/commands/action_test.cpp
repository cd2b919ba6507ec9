// The composite action's scripts, called as its steps call them.
#include "support/command_test.hpp"
#include "support/github_mock.hpp"

namespace paceline::test {
namespace {

class Action : public CommandTest {
 protected:
  Action() {
    folder.write("paceline.toml", R"([[suite.mine.benchmark]]
name = "cost"
run = ["sh", "-c", "cat cost; printf %s \"$A|$B\" > \"$RUNNER_TEMP/seen\""]
metrics = [{ name = "cost", pattern = '(\d+) ms', unit = "ms" }])");
    output_of("git init -q -b main && git init -q --bare \"$PACELINE_WORKDIR/../origin\"");
    output_of("git remote add origin \"$PACELINE_WORKDIR/../origin\"");
    commit_cost(100);
  }

  void commit_cost(int cost) const {
    folder.write("cost", fmt::format("{} ms\n", cost));
    output_of("git add -A && git commit -q --allow-empty -m change");
  }

  // Stops at the first that fails, as a runner does.
  Finished steps(const Strings& scripts, const Settings& inputs) const {
    Strings lines;
    for (const std::string& script : scripts) {
      const bool has_token = script == "comment" || script == "publish";
      lines.push_back((has_token ? github.variables() : "") + "\"$ACTION\"/" + script);
    }
    Command command = shell_command(join(lines, " && "));
    command.environment.insert(inputs.begin(), inputs.end());
    command.environment.insert({{"ACTION", source_file("action")},
                                {"RUNNER_TEMP", outside.path()},
                                {"GITHUB_OUTPUT", outside.path() / "outputs"},
                                {"GITHUB_PATH", outside.path() / "path"},
                                {"GITHUB_STEP_SUMMARY", outside.path() / "summary"}});
    return run_tool(command);
  }

  Finished compare(const Settings& inputs) const {
    return steps({"find", "measure", "comment", "conclude"}, inputs);
  }
  std::string left(const std::string& file) const { return read_file(outside.path() / file); }

  GitHubMock github;
};

TEST_F(Action, CommentsFirstAndThenFailsOnASlowDown) {
  commit_cost(120);
  const Finished finished = compare({{"INPUT_PR", "7"}, {"INPUT_FAIL_ON", "slower"}});
  EXPECT_EQ(finished.exit.code, 3) << finished.errors;
  EXPECT_THAT(github.body_of(0), HasSubstr("slower"));
  EXPECT_EQ(compare({{"INPUT_PR", "7"}, {"INPUT_FAIL_ON", ""}}).exit.code, 0);
  EXPECT_EQ(github.comments.size(), 1);
}

TEST_F(Action, BuildsOnlyWhatTheCacheDoesNotHave) {
  // A copy of the sources that matter here, and a cmake that installs a program.
  output_of(fmt::format(
      "mkdir -p tool/scripts && cp -r {} tool && cd tool && ln -s /bin/true "
      "scripts/install-packages && "
      "mkdir cmake harness manifests packaging schemas src suites web && touch CMakeLists.txt",
      shell_line({source_file("action")})));
  folder.script(
      "bin/cmake",
      R"(echo >> calls; [ "$1" != --install ] || install -D /bin/true "$4/bin/paceline")");
  const std::string runner =
      "export PATH=$PWD/bin:/usr/bin:/bin RUNNER_TEMP=$PWD/temp GITHUB_OUTPUT=/dev/stdout "
      "GITHUB_PATH=/dev/stdout; ";
  const auto found = [&] { return output_of(runner + "tool/action/find | cat"); };
  const std::string first = found();
  EXPECT_THAT(first, testing::MatchesRegex("prefix=.*/temp/paceline\nkey=paceline-[0-9a-f]{32}\n"));
  EXPECT_EQ(found(), first);
  folder.write("tool/suites/new.cpp", "");
  EXPECT_NE(found(), first);

  const std::string install =
      runner + "PREFIX=$PWD/temp/paceline tool/action/install | cat; wc -l < calls";
  EXPECT_THAT(output_of(install), testing::EndsWith("/temp/paceline/bin\n3\n"));
  EXPECT_THAT(output_of(install), testing::EndsWith("/temp/paceline/bin\n3\n"));
}

// A pull request from a fork gets no repository variables.
TEST_F(Action, TheExampleWorkflowsNameItLiterallyAndByCommit) {
  for (const fs::path& file : entries_of(source_file("examples/workflows"))) {
    EXPECT_THAT(read_file(file),
                testing::ContainsRegex("uses: OWNER/paceline/action@[0-9a-f]{40}\n"))
        << file;
    EXPECT_THAT(read_file(file), Not(HasSubstr("vars."))) << file;
  }
}

TEST_F(Action, KeepsTheVerdictWhenTheCommentIsRefused) {
  commit_cost(120);
  github.may_write = false;
  EXPECT_EQ(compare({{"INPUT_PR", "7"}, {"INPUT_FAIL_ON", "slower"}}).exit.code, 3);
  EXPECT_THAT(left("summary"), HasSubstr("slower"));
}

TEST_F(Action, TakesInputsAsText) {
  commit_cost(100);
  const Finished finished = compare({{"INPUT_FILTER", "cost|$(touch hit); `touch hit`"},
                                     {"INPUT_ENVIRONMENT", "A=$(touch hit) two B='*'\r\n"}});
  EXPECT_EQ(finished.exit.code, 0) << finished.errors;
  EXPECT_EQ(left("seen"), "$(touch hit) two|'*'");
  EXPECT_FALSE(fs::exists(folder.path() / "hit"));
  EXPECT_THAT(left("summary"), HasSubstr("same"));
}

TEST_F(Action, AddsEachNightToTheBranchAndThePage) {
  for (const int cost : {100, 137}) {
    commit_cost(cost);
    const Finished finished = steps({"measure", "publish", "conclude"}, {{"INPUT_MODE", "record"}});
    ASSERT_EQ(finished.exit.code, 0) << finished.errors;
  }
  output_of("git clone -q -b benchmark-history \"$(git remote get-url origin)\" data");
  EXPECT_EQ(output_of("ls data/runs | wc -l"), "2\n");
  EXPECT_THAT(left("paceline-report/index.html"), HasSubstr("2 runs"));
  EXPECT_THAT(left("outputs"), HasSubstr("page="));
}

TEST_F(Action, HasNoExpressionInAShellLine) {
  const std::string files =
      fmt::format("'{0}'/action/action.yml '{0}'/examples/workflows/*.yml", PACELINE_SOURCE_DIR);
  const std::string lines = output_of("grep -h 'run:' " + files);
  for (const std::string& line : split(trim(lines), '\n'))
    EXPECT_THAT(line, testing::MatchesRegex(R"( *run: '"\$GITHUB_ACTION_PATH/[a-z]+"')"));
}

}  // namespace
}  // namespace paceline::test

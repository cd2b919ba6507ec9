// The `command` driver, through the program.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using ShellCommands = CommandTest;

TEST_F(ShellCommands, HaveTimeUserSystemAndMemory) {
  const Json result =
      json_of("paceline run --driver command '[ -d . ]' --budget 0.05")["results"].at(0);
  EXPECT_EQ(result["benchmark"], "[ -d . ]");
  Strings names;
  for (const Json& metric : result["metrics"]) names.push_back(metric["name"]);
  EXPECT_THAT(names, testing::ElementsAre("time", "user", "system", "peak_memory"));
}

TEST_F(ShellCommands, ArePreparedBeforeEachCallAndWarmedUp) {
  const Json run =
      json_of("paceline run 'printf c >>log' --prepare 'printf p >>log' --warmup 2 --budget 0.02");
  std::string expected = "pcpc";
  for (std::size_t i = 0; i < run["results"].at(0)["metrics"].at(0)["samples"].size(); ++i) {
    expected += "pc";
  }
  EXPECT_EQ(read_file(folder.path() / "log"), expected);
}

TEST_F(ShellCommands, GetTheirArgumentsByteForByte) {
  folder.script("record", R"(printf '<%s>' "$@" >got)");
  output_of(R"(paceline run --once --no-shell "./record 'a b' \$HOME" -- '"; x' '')");
  EXPECT_EQ(read_file(folder.path() / "got"), "<a b><$HOME><\"; x><>");
}

TEST_F(ShellCommands, ASideThatFailsOrHangsGetsNoVerdict) {
  for (const std::string side : {"'exit 3'", "'kill -SEGV $$'", "'sleep 600 & wait'"}) {
    const Json verdict = json_of("paceline ab true --timeout 1 " + side, 1)["cases"].at(0);
    EXPECT_EQ(verdict["verdict"], "failed");
    EXPECT_TRUE(verdict["ratio"].is_null());
    EXPECT_THAT(verdict["note"].get<std::string>(), HasSubstr("new side"));
  }
}

}  // namespace
}  // namespace paceline::test

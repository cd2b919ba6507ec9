// What a release promises: its files open, its help is short, and its records keep no secrets.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using Release = CommandTest;

// Fields may be added.
void expect_holds_all_of(const Json& now, const Json& then) {
  const Json flat_now = now.flatten();
  const Json flat_then = then.flatten();
  for (const auto& [place, value] : flat_then.items()) {
    if (value.is_null()) continue;  // as an empty list is too
    EXPECT_EQ(flat_now.value(place, Json()), value) << place;
  }
}

// Never write these again: add a folder for a new version.
TEST_F(Release, OpensTheStoreAndTheFilesOfVersionOneWhole) {
  const fs::path fixtures = source_file("tests/fixtures/version-1");
  fs::copy_file(fixtures / "results.sqlite", Workdir::store_file_in(workdir));
  for (const std::string name : {"baseline", "verdicts", "unfinished"}) {
    const fs::path file = fixtures / (name + ".json");
    const Json then = Json::parse(read_file(file));
    expect_holds_all_of(json_of("paceline show " + name), then);
    expect_holds_all_of(json_of("paceline show " + shell_line({file})), then);
  }
  EXPECT_EQ(json_of("STALL=0 paceline run --resume unfinished")["results"].size(), 2);
}

TEST_F(Release, EachCommandsHelpFitsAScreenAndHasAnExample) {
  const Strings commands =
      shell_words(output_of("paceline --help | awk '/^  [a-z]/ { print $1 }'"));
  ASSERT_GT(commands.size(), 15);
  for (const std::string& command : commands) {
    const std::string help = output_of("paceline " + command + " --help");
    const Strings lines = split(trim(help), '\n');
    EXPECT_LE(lines.size(), 24) << help;
    for (const std::string& line : lines) EXPECT_LE(line.size(), 100) << command << ": " << line;
    EXPECT_THAT(help, HasSubstr("Example: ")) << command;
  }
  EXPECT_THAT(output_of("paceline run --help-all"), HasSubstr("do not wait while"));
}

TEST_F(Release, RecordsOnlyTheUsersOwnVariablesAndKnownSettings) {
  const std::string all =
      output_of(R"sh(export SECRET=hunter2 PATH=$PATH:/hunter2 OMP_PROC_BIND=spread
paceline run --driver command true false --env MINE=yes -o a.json -o a.html -o a.md --format csv-long || [ $? = 1 ]
paceline ab true : --budget 0.1 -o b.json -o b.html -o b.md
cat a.* b.*; find "$PACELINE_WORKDIR" -type f -exec cat {} +)sh");
  EXPECT_EQ(all.find("hunter2"), std::string::npos);
  const Json run = Json::parse(read_file(folder.path() / "a.json"));
  EXPECT_EQ(run["environment"], (Json{{"MINE", "yes"}}));
  EXPECT_EQ(run["machines"]["local"]["environment"]["OMP_PROC_BIND"], "spread");
}

TEST_F(Release, RefusesAStoreThatIsDamagedInTheMiddleUntouched) {
  const fs::path store = Workdir::store_file_in(workdir);
  std::string bytes = read_file(source_file("tests/fixtures/version-1/results.sqlite"));
  bytes.replace(bytes.size() / 16384 / 2 * 16384, 200, 200, 'x');
  write_file(store, bytes);
  EXPECT_THAT(refusal_of("paceline run --driver command true --once"), HasSubstr("move it aside"));
  EXPECT_TRUE(read_file(store) == bytes);
}

}  // namespace
}  // namespace paceline::test

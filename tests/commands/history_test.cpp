#include "formats/result_json.hpp"
#include "support/command_test.hpp"
#include "support/sample_records.hpp"

namespace paceline::test {
namespace {

class HistoryCommand : public CommandTest {
 protected:
  // `parse` is 20% slower from the 13th night on.
  HistoryCommand() {
    fs::create_directory(folder.path() / "nights");
    for (int night = 1; night <= 24; ++night) {
      const double noise = 1 + 0.002 * (night * 7 % 5);
      const paceline::Run run{
          {.name = "baseline",
           .started = fmt::format("2026-11-{:02}T02:00:00Z", night),
           .revision = fmt::format("abcdef{:02}", night),
           .repository = "https://example.org/a/b"},
          {timed_result({"lib/parse", {}, "gbench"}, (night > 12 ? 1.2 : 1) * noise),
           timed_result({"lib/print", {}, "gbench"}, noise)}};
      write_file(folder.path() / fmt::format("nights/{}.json", night), dump_json(Json(run)));
    }
  }
};

TEST_F(HistoryCommand, ListsAStepWithItsCommitsAndTheBisectCommand) {
  const std::string report = output_of("paceline history nights");
  EXPECT_THAT(report, HasSubstr("abcdef12..abcdef13"));
  EXPECT_THAT(report, HasSubstr("paceline bisect abcdef12 abcdef13"));
  EXPECT_THAT(report, HasSubstr("1 step in 2 cases"));
  EXPECT_THAT(output_of("paceline history nights --margin 30"), Not(HasSubstr("bisect")));
  EXPECT_THAT(output_of("paceline history nights --filter print"), Not(HasSubstr("parse")));
}

TEST_F(HistoryCommand, ANewerGoogleBenchmarksWayOfCountingThreadsIsNoStep) {
  for (int night = 1; night <= 24; ++night) {
    folder.write(fmt::format("2026-11-{:02}.json", night),
                 fmt::format(R"({{"context": {{"library_version": "{}"}}, "benchmarks": [
                     {{"name": "f/threads:4", "real_time": {}, "cpu_time": 50}}]}})",
                             night > 12 ? "v1.9.1" : "v1.8.4", night > 12 ? 400 : 100));
  }
  const std::string report = output_of("paceline history 2026-*.json");
  EXPECT_THAT(report, HasSubstr("400 ns"));
  EXPECT_THAT(report, Not(HasSubstr("+300%")));
}

TEST_F(HistoryCommand, IsTheSameFromTheStoreAndFromAFolder) {
  output_of("paceline import nights --save baseline");
  EXPECT_EQ(output_of("paceline history"), output_of("paceline history nights"));
  EXPECT_EQ(json_of("paceline history baseline"), json_of("paceline history nights"));
}

TEST_F(HistoryCommand, HasALineForEachName) {
  output_of("paceline import nights --save baseline; paceline import nights --save baseline-v2");
  EXPECT_THAT(output_of("paceline history"), HasSubstr("2 steps"));
  EXPECT_THAT(output_of("paceline history baseline"), Not(HasSubstr("baseline-v2")));
  EXPECT_THAT(refusal_of("paceline history basline"), HasSubstr("nearest names are baseline"));
}

TEST_F(HistoryCommand, ContinuesTheLineOfOldFilesThatDoNotNameTheProcessor) {
  for (int night = 1; night <= 24; ++night) {
    const fs::path file = folder.path() / fmt::format("nights/{}.json", night);
    Json run = Json::parse(read_file(file));
    run["machines"]["local"] = Machine{.hostname = "box", .cpu = night > 12 ? "Zen 4" : ""};
    write_file(file, run.dump());
  }
  EXPECT_THAT(output_of("paceline history nights"), HasSubstr("1 step in 2 cases"));
}

TEST_F(HistoryCommand, LeavesOutACutOffFileAndSaysSo) {
  const Finished finished =
      shell("head -c 50 nights/1.json >nights/bad.json; paceline history nights");
  EXPECT_EQ(finished.exit.code, 0);
  EXPECT_THAT(finished.errors, HasSubstr("bad.json"));
  EXPECT_THAT(finished.output, HasSubstr("over 24 runs"));
}

TEST_F(HistoryCommand, WritesAFigureForEachCase) {
  output_of(
      "paceline history nights -o a.svg -o a.pdf -o a.jgr -o a.md -o a.csv && jgraph -P <a.jgr");
  EXPECT_THAT(read_file(folder.path() / "a-history.svg"), HasSubstr("lib/parse"));
  EXPECT_THAT(read_file(folder.path() / "a-history-2.svg"), HasSubstr("lib/print"));
}

}  // namespace
}  // namespace paceline::test

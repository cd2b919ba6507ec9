#include <gmock/gmock.h>

#include <cmath>

#include "output/exports/output.hpp"
#include "output/tables/comparison_text.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/text_table.hpp"
#include "support/sample_records.hpp"

namespace paceline {
namespace {

using test::judged_case;
using test::timed_result;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string table_of(std::vector<Result> results, Style style = {}) {
  return render({Run{{}, std::move(results)}}, Format::table, style);
}

int widest_line(const std::string& text) {
  int widest = 0;
  for (const std::string& line : split(text, '\n')) widest = std::max(widest, display_width(line));
  return widest;
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

void expect_in_order(const std::string& text, const Strings& parts) {
  std::size_t at = 0;
  for (const std::string& part : parts) {
    at = text.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << " in\n" << text;
  }
}

std::vector<Result> gpu_results() {
  std::vector<Result> results;
  for (const char* benchmark : {"stream/copy", "stream/triad", "一个/很长的名字"}) {
    for (const std::int64_t n : {1000, 100'000'000}) {
      for (const char* backend : {"cuda", "opencl", "omp", "serial"}) {
        for (const char* variant : {"vendor", "tuned", "portable"}) {
          const CaseId id{benchmark, {{"n", n}, {"type", "f64"}}, backend, variant};
          results.push_back(timed_result(id, 1e-9 * static_cast<double>(n)));
          results.back().bytes = 24 * n;
        }
      }
    }
  }
  return results;
}

TEST(Numbers, KeepThreeDigitsAcrossUnits) {
  EXPECT_EQ(format_seconds(0.312e-9), "0.312 ns");
  EXPECT_EQ(format_seconds(999.6e-6), "1.00 ms");
  EXPECT_EQ(format_seconds(9.996e-6), "10.0 µs");
  EXPECT_EQ(format_seconds(150), "2.50 min");
  EXPECT_EQ(format_seconds(no_value), "-");
  EXPECT_EQ(format_bytes(512), "512 B");
  EXPECT_EQ(format_bytes(1536 * 1024), "1.50 MiB");
  EXPECT_EQ(format_percent(0.02), "2.0%");
  EXPECT_EQ(format_change(0.9), "-10.0%");
  EXPECT_EQ(format_change(0.9999), "0.0%");
  EXPECT_EQ(format_quantity(12.3e6, "items/s"), "12.3M items/s");
}

TEST(TerminalText, CountsColumnsAndEscapesWhatATerminalWouldObey) {
  EXPECT_EQ(display_width("µ名e\u0301"), 4);
  EXPECT_EQ(printable("a\x1b[2J\n\xff\u009bµ"), R"(a\x1b[2J\n\xff\xc2\x9bµ)");
  EXPECT_THAT(wrap("one two/three", 9), ElementsAre("one", "two/three"));
  EXPECT_THAT(wrap("名名名", 5), ElementsAre("名名", "名"));
  EXPECT_EQ(shorten("abcdefghijkl", 7), "ab…ijkl");
}

TEST(TextTable, AlignsWrapsAndStacks) {
  const std::vector<Strings> rows{{"cuda", "install the toolkit first"}, {"omp"}};
  EXPECT_EQ(render_text_table({"name", "advice"}, rows, {.width = 20}),
            "name  advice\ncuda  install the\n      toolkit first\nomp\n");
  EXPECT_EQ(render_text_table({}, {{"a", "b"}, {"ccc", "d"}}, {}), "a    b\nccc  d\n");
  EXPECT_EQ(render_text_table({"name", "advice"}, rows, {.width = 15}),
            "cuda\n  advice:\n  install the\n  toolkit first\nomp\n");
}

TEST(RunTable, ShowsTimeSpreadRateSpeedUpAndCheck) {
  std::vector results{timed_result({"saxpy", {{"n", 1000}}, "omp"}, 1e-6),
                      timed_result({"saxpy", {{"n", 1000}}, "serial"}, 4e-6)};
  for (Result& each : results) {
    each.bytes = 12000;
    each.flops = 2000;
    each.device = "Xeon";
    each.tolerances = {{"y", 4.8e-7, 0}};
  }
  EXPECT_EQ(
      table_of(results),
      "         │ serial                               │ omp\n"
      "─────────┼──────────────────────────────────────┼─────────────────────────────────────\n"
      "saxpy\n"
      "  n=1000 │ 4.00 µs  ±1.0%  3.00 GB/s  1.00×  ok │ 1.00 µs  ±1.0%  12.0 GB/s  4.00×  ok\n"
      "\n"
      "Xeon: serial, omp\n"
      "Tolerance: relative 4.8e-07\n"
      "± half the interquartile range; × speed-up over serial\n"
      "2 cases: 2 ok\n");
  results[0].flops = 12000;
  EXPECT_THAT(table_of(results), HasSubstr("12.0 GFLOP/s"));
}

TEST(RunTable, ShowsEveryCaseOnceWithinAnyWidth) {
  const std::vector<Result> results = gpu_results();
  for (const int width : {12, 24, 40, 60, 80, 100, 160, 300, 600}) {
    const std::string text = table_of(results, {.width = width});
    EXPECT_LE(widest_line(text), width) << text;
    EXPECT_EQ(occurrences(text, "±1.0%"), results.size()) << text;
  }
  expect_in_order(table_of(results),
                  {"serial ", "serial:tuned", "serial:vendor", "omp\n", "opencl ", "cuda:vendor"});
}

TEST(RunTable, ColourChangesNothingButColour) {
  std::string text = table_of(gpu_results(), {.colour = true});
  ASSERT_THAT(text, HasSubstr("\x1b[32m"));
  for (auto at = text.find('\x1b'); at != std::string::npos; at = text.find('\x1b', at)) {
    text.erase(at, text.find('m', at) - at + 1);
  }
  std::string plain;
  for (const std::string& line : split(text, '\n')) append_line(plain, line);
  EXPECT_EQ(plain, table_of(gpu_results()) + "\n");
}

TEST(RunTable, KeepsBenchmarksAsSeenAndSortsParametersAsNumbers) {
  expect_in_order(table_of({timed_result({"zeta", {{"n", 128}}, "omp"}, 1),
                            timed_result({"alpha", {{"n", "100"}}, "omp"}, 1),
                            timed_result({"alpha", {{"n", "20"}}, "omp"}, 1),
                            timed_result({"zeta", {{"n", 16}}, "omp"}, 1)}),
                  {"zeta", "n=16", "n=128", "alpha", "n=20", "n=100"});
}

TEST(RunTable, SpeedUpIgnoresThreadsButNotMachineSizeOrVariant) {
  Result remote = timed_result({"a", {{"n", 1}}, "omp"}, 1);
  remote.machine = "node";
  const std::string text = table_of({timed_result({"a", {{"n", 1}, {"threads", 2}}, "omp"}, 2),
                                     timed_result({"a", {{"n", 1}}, "serial"}, 6), remote,
                                     timed_result({"a", {{"n", 2}}, "serial", "tuned"}, 1),
                                     timed_result({"a", {{"n", 2}}, "omp"}, 1)});
  EXPECT_THAT(text, AllOf(HasSubstr("3.00×"), HasSubstr("1.00×"), HasSubstr("omp@node")));
  EXPECT_EQ(occurrences(text, "0×"), 2);
}

TEST(RunTable, AWrongCaseGetsNoTimeAndGivesNoSpeedUp) {
  Result wrong = timed_result({"a", {}, "serial"}, 7e-3);
  wrong.status = Status::wrong;
  wrong.message = "y[3] is nan";
  EXPECT_THAT(table_of({wrong, timed_result({"a", {}, "omp"}, 1)}),
              AllOf(HasSubstr("WRONG[1]"), HasSubstr("[1] a@serial\n    y[3] is nan"),
                    HasSubstr("1 ok, 1 wrong"), Not(HasSubstr("7.00")), Not(HasSubstr("×"))));
}

TEST(RunTable, AZeroTimeGivesNoRatio) {
  EXPECT_THAT(table_of({timed_result({"a", {}, "serial"}, 0), timed_result({"a", {}, "omp"}, 1)}),
              AllOf(HasSubstr("below the clock's resolution"), Not(HasSubstr("0×"))));
}

TEST(RunTable, MarksDoubtfulTimesAndWhatRestsOnThem) {
  Result flagged = timed_result({"a", {}, "serial"}, 2);
  flagged.doubts = {{"at the empty-loop floor"}};
  Result restless = timed_result({"a", {}, "omp"}, 1);
  restless.steady = false;
  restless.verified.reset();
  expect_in_order(table_of({flagged, restless}),
                  {"2.00 s!", "ok[1]", "±1.0%?", "2.00×!", "unchecked", "empty-loop floor"});
}

TEST(RunTable, ShowsTheWholeCommandOfAFailureAndOfNothingElse) {
  const std::string command = "./a open " + std::string(120, 'x');
  const Result wrong{
      .id = {"a", {}, "omp"}, .status = Status::wrong, .message = "y[3]", .command = command};
  Result flagged = timed_result({"b", {}, "omp"}, 1);
  flagged.doubts = {{"throttled"}};
  flagged.command = "./b open";
  EXPECT_THAT(table_of({wrong, flagged}),
              AllOf(HasSubstr("y[3]\n    repeat: " + command + "\n"), Not(HasSubstr("./b"))));
}

TEST(RunTable, MergesMessagesAndKeepsCompilerLinesAndPathsWhole) {
  const std::string line = "a.cpp:1:2: error: " + std::string(120, 'x');
  const std::string log = "/logs/" + std::string(120, 'y');
  Result failed{.id = {"a", {}, "omp"}, .status = Status::failed, .log = log};
  failed.message = line + "\n  |  ^\n";
  Result again = failed;
  again.id.benchmark = "b";
  const std::string text = table_of({failed, again});
  EXPECT_EQ(occurrences(text, "FAILED[1]"), 2);
  EXPECT_THAT(text, HasSubstr("and 1 more case\n    " + line + "\n      |  ^\n    log: " + log));
}

TEST(RunTable, ShowsOtherToolsMetricsAndLongNames) {
  std::vector<Result> results;
  for (const char* end : {"/first", "/second\x1b[2J", "/first"}) {
    results.push_back({.id = {std::string(150, 'p') + end, {}, "command"},
                       .metrics = {{"rate", "Mkeys/s", Better::higher, 12.5},
                                   {"peak_memory", "B", Better::lower, 0x1p21}}});
  }
  const std::string text = table_of(results);
  EXPECT_LE(widest_line(text), 100);
  EXPECT_EQ(occurrences(text, "12.5 Mkeys/s"), 3);
  EXPECT_THAT(text, AllOf(HasSubstr("/first"), HasSubstr("/second"), Not(HasSubstr("\x1b")),
                          HasSubstr("peak_memory 2.00 MiB")));
}

TEST(RunTable, SaysWhenARunIsEmptyOrIncomplete) {
  EXPECT_THAT(render({paceline::Run{{.complete = false}, {}}}, Format::table, {}),
              StartsWith("No cases\nIncomplete"));
}

TEST(ComparisonTable, ListsChangedCasesFirstAndWorstOnTop) {
  Comparison comparison = test::full_comparison();
  comparison.cases[0].less_accurate.reset();
  comparison.cases[0].is_at_launch_floor = false;
  comparison.cases.push_back(judged_case("still", Verdict::same, 1));
  comparison.cases.push_back(judged_case("better", Verdict::faster, 0.5));
  comparison.cases.push_back(judged_case("bad", Verdict::slower, 1.031));
  comparison.cases.push_back(judged_case("worst", Verdict::slower, 2));
  const std::string text = render({comparison}, Format::table, {});
  expect_in_order(text,
                  {"HEAD against main", "budget ended", "worst", "bad", "1.03 ms", "+3.1%",
                   "+2.1% to +4.1%", "37", "better", "FAILED", "uneven; probably needs 12.0 s more",
                   "still", "6 cases: 2 slower, 1 faster", "geometric mean +15.6%"});
  EXPECT_THAT(text, Not(HasSubstr("npaired")));
  comparison.cases[2].calls = 123'456;
  expect_in_order(render({comparison}, Format::table, {}), {"calls", "still", "same", "123k"});
  comparison.paired = false;
  EXPECT_THAT(render({comparison}, Format::table, {}), HasSubstr("main, unpaired"));
  for (const int width : {30, 60, 80, 100}) {
    EXPECT_LE(widest_line(render({comparison}, Format::table, {.width = width})), width);
  }
}

TEST(ComparisonTable, ALongNameTakesItsOwnLineSoThatItCanBeCopied) {
  const std::string name = "polybench/2mm/ni=800/nj=900/nk=1100/nl=1200/type=f64";
  const Comparison comparison{.cases = {judged_case(name, Verdict::slower, 1.1)}};
  EXPECT_THAT(render({comparison}, Format::table, {}), HasSubstr("\n" + name + "@omp\n  "));
}

TEST(LiveLines, DrawIntervalsRoundTheMarginWithOpenCasesFirst) {
  CaseVerdict unbounded = judged_case("c", Verdict::unresolved, 1);
  unbounded.low = no_value;
  unbounded.high = HUGE_VAL;
  const std::vector cases{judged_case("a", Verdict::slower, 1.05),
                          judged_case("b", Verdict::unresolved, 1.015), unbounded};
  EXPECT_THAT(live_lines(cases, 0.02, {}, 3),
              ElementsAre("b@omp  ············│····━━●┿━···········  +1.5%  37 rounds",
                          "c@omp  <━━━━━━━━━━━┿━━━●━━━┿━━━━━━━━━━━>   0.0%  37 rounds",
                          "a@omp  ············│·······│···━━●━━····  +5.0%  slower"));
  EXPECT_THAT(live_lines(cases, 0.02, {}, 2), ElementsAre(StartsWith("b"), "and 2 more, 1 open"));
  for (const int width : {10, 40, 80}) {
    const std::vector wide{judged_case(std::string(200, 'x'), Verdict::unresolved, 1)};
    EXPECT_LT(display_width(live_lines(wide, 0, {.width = width}, 5).at(0)), width);
  }
}

TEST(RunsTable, ShowsHowToNameEachRunInEveryFormat) {
  const std::vector<RunEntry> entries{{7, "baseline~2", false, test::full_provenance(), 12, 1}};
  expect_in_order(render_runs(entries, Format::table, {}),
                  {"7", "baseline~2", "12 cases, 1 failed, incomplete", "paceline run stream"});
  EXPECT_THAT(render_runs(entries, Format::json, {}), HasSubstr(R"("reference": "baseline~2")"));
  EXPECT_THAT(render_runs(entries, Format::csv, {}), HasSubstr("\n7,baseline~2,run,baseline,"));
  EXPECT_THAT(render_runs(entries, Format::markdown, {}), HasSubstr(R"(| 7 | baseline\~2 |)"));
  EXPECT_EQ(render_runs({}, Format::json, {}), "[]\n");
}

}  // namespace
}  // namespace paceline

#include <gmock/gmock.h>

#include <algorithm>

#include "output/figures/choice.hpp"
#include "output/figures/writers.hpp"
#include "process/child.hpp"
#include "process/files.hpp"
#include "support/sample_records.hpp"
#include "support/temp_dir.hpp"

namespace paceline::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

// The device costs 10 µs, and then is ten times as fast.
std::vector<Record> swept_run(const std::string& benchmark = "saxpy") {
  paceline::Run run;
  for (std::int64_t n = 1024; n <= 1 << 24; n *= 4) {
    const double on_cpu = 1e-9 * static_cast<double>(n);
    for (const auto& [backend, seconds] :
         {std::pair("serial", on_cpu), std::pair("cuda", 1e-5 + on_cpu / 10)}) {
      Result& result =
          run.results.emplace_back(timed_result({benchmark, {{"n", n}}, backend}, seconds));
      result.metrics[0].samples.resize(5, seconds);
      result.metrics[0].samples[4] *= 1.01;
      result.bytes = 12 * static_cast<double>(n);
      result.flops = 2 * static_cast<double>(n);
      result.ceiling = Ceiling{"memory", 2e11, "f32", 1e12};
    }
  }
  return {run};
}

const Series& series_named(const Figure& figure, const std::string& start) {
  const auto found = std::ranges::find_if(
      figure.series, [&](const Series& series) { return series.label.starts_with(start); });
  return figure.series.at(found - figure.series.begin());
}

TEST(Figures, OfASweepHaveLogAxesWithUnitsSpreadsAndOneColourForABackEnd) {
  const Figure time = choose_figures(swept_run(), {.kind = "time"}).at(0);
  const Figure rate = choose_figures(swept_run(), {.kind = "throughput"}).at(0);
  EXPECT_TRUE(time.x.is_log && time.y.is_log);
  EXPECT_THAT(time.y.label, HasSubstr("s)"));
  EXPECT_THAT(rate.y.label, HasSubstr("B/s)"));
  const FigurePoint& first = series_named(time, "serial").points.front();
  EXPECT_DOUBLE_EQ(first.y, 1024e-9);
  EXPECT_LT(first.low, first.high);
  EXPECT_EQ(series_named(time, "cuda").pen.colour, series_named(rate, "cuda").pen.colour);
  EXPECT_NE(series_named(time, "cuda").pen.colour, series_named(time, "serial").pen.colour);
}

TEST(Figures, MarkTheBreakEvenSize) {
  const Figure time = choose_figures(swept_run(), {.kind = "time"}).at(0);
  const auto is_upright_at_break_even = [](const Series& series) {
    const double x = series.points.front().x;
    return x == series.points.back().x && x > 4096 && x <= 16384;
  };
  EXPECT_TRUE(std::ranges::any_of(time.series, is_upright_at_break_even));
}

TEST(Figures, AreChosenByWhatTheDataSupport) {
  Strings kinds;
  for (const Figure& figure : choose_figures(swept_run(), {})) kinds.push_back(figure.kind);
  EXPECT_THAT(kinds, testing::IsSupersetOf({"time", "speedup"}));
  EXPECT_THAT(kinds, Not(Contains("ratios")));
  EXPECT_THAT(user_error_of([] { choose_figures(swept_run(), {.kind = "ratios"}); }),
              HasSubstr("ratios"));
  EXPECT_THAT(user_error_of([] { choose_figures(swept_run(), {.x = "size"}); }), HasSubstr("size"));
}

TEST(Figures, ShowSmallChangesInPercentAndLargeOnesAsRatios) {
  Comparison comparison{.paired = true, .cases = {judged_case("a", Verdict::slower, 1.05)}};
  EXPECT_NEAR(series_named(choose_figures({comparison}, {}).at(0), "slower").points[0].x, 5, 1e-9);
  comparison.cases.push_back(judged_case("b", Verdict::faster, 0.1));
  const Figure wide = choose_figures({comparison}, {}).at(0);
  EXPECT_TRUE(wide.x.is_log);
  EXPECT_EQ(series_named(wide, "faster").points[0].x, 0.1);
}

TEST(Figures, OfEveryKindKeepAHostileNameAsTextInEveryWriter) {
  const TempDir folder;
  const std::string trap = folder.path() / "trap";
  const std::string name = "a_b^c\"`touch " + trap + "`\\) </text>&#x;\nshell : touch " + trap;
  for (const char* kind : {"time", "throughput", "speedup", "bars", "roofline", "distribution"}) {
    const Figures figures = choose_figures(swept_run(name), {.kind = kind});
    const auto first = std::span(figures).first(1);
    EXPECT_TRUE(draw_with_gnuplot(first, Format::png).starts_with("\x89PNG")) << kind;
    EXPECT_TRUE(draw_with_gnuplot(figures, Format::pdf).starts_with("%PDF")) << kind;
    write_file(folder.path() / "a.svg", draw_with_gnuplot(first, Format::svg));
    write_file(folder.path() / "a.jgr", jgraph_source(figures));
    const Finished checked = run_tool(
        {.argv = {"sh", "-ec",
                  "python3 -c 'import xml.dom.minidom as m; m.parse(\"a.svg\")'; "
                  "jgraph -P <a.jgr >a.ps; gs -q -dSAFER -dBATCH -dNOPAUSE -sDEVICE=nullpage a.ps"},
         .directory = folder.path()});
    EXPECT_TRUE(checked.exit.ok()) << kind << checked.output << checked.errors;
    EXPECT_EQ(checked.errors, "") << kind;
  }
  EXPECT_FALSE(fs::exists(trap));
}

}  // namespace
}  // namespace paceline::test

// What tables say of caches, kernels, errors and reference columns.
#include <gmock/gmock.h>

#include "output/exports/output.hpp"
#include "output/tables/run_findings.hpp"
#include "support/sample_records.hpp"

namespace paceline::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::string shown(std::vector<Result> results, const TableOptions& options = {},
                  Format format = Format::table, int width = 100) {
  return render({paceline::Run{{}, std::move(results)}}, format, {.width = width}, options);
}

Result cached_kernel() {
  Result result = timed_result({"scale", {}, "cuda"}, 5.065e-6);
  result.bytes = 20e6;
  result.details = full_details();
  result.metrics.push_back({.name = cold_metric, .value = 8.7e-6});
  return result;
}

TEST(CacheLevel, AWarmCaseNamesItsCacheAndItsColdTime) {
  for (const Format format : {Format::table, Format::markdown}) {
    for (const int width : {40, 100}) {
      EXPECT_THAT(shown({cached_kernel()}, {}, format, width),
                  AllOf(HasSubstr("3949 GB/s"), HasSubstr("in L2, cold 8.70 µs")));
    }
  }
  Result large = cached_kernel();
  large.details.level = memory_level;
  large.metrics.pop_back();
  EXPECT_THAT(shown({large}), Not(HasSubstr("cold")));
}

TEST(Spills, GetAFootnoteAndNoFlag) {
  Result result = cached_kernel();
  EXPECT_THAT(shown({result}), AllOf(HasSubstr("ok[1]"), Not(HasSubstr("!")),
                                     HasSubstr("96 B of local memory a thread, in scale<float>")));
  result.details.kernels[0].local_bytes = 0;
  EXPECT_THAT(shown({result}), Not(HasSubstr("[1]")));
}

TEST(DetailTables, ComeOnlyWhenAskedFor) {
  EXPECT_THAT(shown({cached_kernel()}), Not(HasSubstr("occupancy")));
  EXPECT_THAT(
      shown({cached_kernel()}, {.details = true}),
      AllOf(ContainsRegex("y +4.0e-07 +1.0e-07 +2.5e-08 +tf32 +f32"),
            ContainsRegex("scale@cuda +2 +256 +128 +96 B +48.0 KiB +25%\n +kernel scale<float>"),
            ContainsRegex("L2 +1.90 µs +8.70 µs"),
            ContainsRegex("580.65 +1980 MHz +2619 MHz +412 W +2.10 mJ")));
  EXPECT_THAT(shown({timed_result({"a", {}, "omp"}, 1)}, {.details = true}),
              Not(HasSubstr("Kernels")));
}

TEST(DetailTables, AKernelsNameStaysShortAndPlainText) {
  Result result = cached_kernel();
  result.details.kernels[0].name = "k\x1b[2J|<b>" + std::string(100'000, 'x') + "end";
  const std::string text = shown({result}, {.details = true});
  EXPECT_LT(text.size(), 4000);
  EXPECT_THAT(text, AllOf(Not(HasSubstr("\x1b")), HasSubstr("xend")));
  for (const std::string& line : split(text, '\n')) EXPECT_LE(display_width(line), 100) << line;
  EXPECT_THAT(shown({result}, {.details = true}, Format::markdown), HasSubstr("\\|&lt;b&gt;"));
}

TEST(LessAccurate, IsInTheHeadlineAndNeverFoldedAway) {
  Comparison comparison{
      .cases = {judged_case("plain", Verdict::same, 1), judged_case("coarse", Verdict::same, 1)}};
  comparison.cases[1].less_accurate = {"y", 1e-7, 1e-3};
  comparison.cases[1].next_details = full_details();
  const std::string text = render({comparison}, Format::markdown, {});
  EXPECT_THAT(text, AllOf(StartsWith("**1 less accurate**"), HasSubstr("1 unchanged case<")));
  EXPECT_LT(text.find("coarse"), text.find("<details>"));
  EXPECT_GT(text.find("plain"), text.find("<details>"));
  EXPECT_THAT(render({comparison}, Format::table, {}, {.details = true}),
              AllOf(HasSubstr("2 same; 1 less accurate"), ContainsRegex("coarse@omp +new +y")));
}

TEST(RelativeTo, SpeedUpsAreOverTheNamedColumn) {
  const std::vector<Result> results{
      timed_result({"gemm", {}, "serial"}, 8), timed_result({"gemm", {}, "cuda", "tuned"}, 2.5),
      timed_result({"gemm", {}, "cuda", "vendor"}, 2), timed_result({"own", {}, "serial"}, 7)};
  for (const Format format : {Format::table, Format::markdown}) {
    const std::string text = shown(results, {.relative_to = "CUDA:vendor"}, format);
    EXPECT_THAT(text, AllOf(HasSubstr("0.25×"), HasSubstr("0.80×"), HasSubstr("1.00×"),
                            HasSubstr("speed-up over CUDA:vendor"), Not(HasSubstr("4.00×")),
                            Not(ContainsRegex("own[^\n]*×"))));
  }
}

TEST(RelativeTo, TakesTheSameMachineAndThreadsAndNeverGuesses) {
  const auto omp = [](std::int64_t threads, double seconds) {
    return timed_result({"a", {{"threads", threads}}, "omp"}, seconds);
  };
  const Result gpu = timed_result({"a", {}, "cuda"}, 1);
  EXPECT_THAT(shown({omp(2, 6), gpu}, {"omp"}), HasSubstr("6.00×"));
  EXPECT_THAT(shown({omp(2, 6), omp(4, 3), gpu}, {"omp"}),
              AllOf(HasSubstr("1.00×"), Not(ContainsRegex("[236].00×"))));

  Result far = omp(2, 3);
  far.machine = "far";
  EXPECT_THAT(shown({omp(2, 6), far, gpu}, {"omp"}), HasSubstr("6.00×"));
  EXPECT_THAT(shown({omp(2, 6), far, gpu}, {"omp@far"}),
              AllOf(HasSubstr("3.00×"), HasSubstr("0.50×")));
}

TEST(ProbeTable, HasARowForEachMatrixTypeWidestFirst) {
  paceline::Run probe;
  for (const char* precision : {"bf16", "fp8", "f16", "tf32"})
    probe.results.push_back(timed_result({"probe/matrix", {{"precision", precision}}, "cuda"}, 1));
  probe.results.push_back(timed_result({"probe/matrix", {}, "cuda"}, 1));
  probe.results.push_back(timed_result({"probe/peak", {{"type", "f64"}}, "cuda"}, 1));
  const std::vector<FindingsTable> tables = probe_tables(probe);
  Strings labels;
  for (const TextRow& row : tables.at(0).rows) labels.push_back(row.cells[0]);
  EXPECT_THAT(labels, ElementsAre("f64", "f64 matrix", "tf32 matrix", "f16 matrix", "bf16 matrix",
                                  "fp8 matrix"));
}

}  // namespace
}  // namespace paceline::test

// Break-even sizes and the transfer study, as tables and as Brook's rows.
#include <gmock/gmock.h>

#include "import/known_formats.hpp"
#include "output/exports/output.hpp"
#include "support/sample_records.hpp"

namespace paceline {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

// Uploads take 10 µs at 8 GB/s, launches 4 µs at 400 GB/s, and downloads 20 µs at 4 GB/s.
Result chain_result(std::int64_t length, std::int64_t runs, const std::string& backend) {
  const auto bytes = static_cast<double>(16 * length * length);
  const double upload = 10e-6 + bytes / 8e9;
  const double kernel = static_cast<double>(runs) * (4e-6 + bytes / 400e9);
  const double download = 20e-6 + bytes / 4e9;
  Result result =
      test::timed_result({"transfer/chain", {{"length", length}, {"runs", runs}}, backend},
                         upload + kernel + download);
  result.metrics.push_back({.name = "upload", .value = upload});
  result.metrics.push_back({.name = "kernel", .value = kernel});
  result.metrics.push_back({.name = "download", .value = download});
  result.flops = 90 * bytes / 4 * static_cast<double>(runs);
  return result;
}

paceline::Run chain_run() {
  paceline::Run run;
  for (std::int64_t length = 2; length <= 2048; length *= 2) {
    for (const int runs : {1000, 1}) run.results.push_back(chain_result(length, runs, "cuda"));
  }
  return run;
}

TEST(TransferStudy, ShowsEachCostAndWhereItDominates) {
  const std::string text = render({chain_run()}, Format::table, {});
  EXPECT_THAT(text, ContainsRegex("cuda +upload +10.0 µs +8.00 GB/s +below length=71 "));
  EXPECT_THAT(text, ContainsRegex("cuda +launch +4.00 µs +400 GB/s +below length=317 "));
  EXPECT_THAT(render({chain_run()}, Format::markdown, {}),
              HasSubstr("| cuda | download | 20.0 µs"));
}

TEST(BrookRows, HaveBrooksLayoutAndCountAMultiplyAddOnce) {
  EXPECT_THAT(
      render({chain_run()}, Format::pts, {}),
      StartsWith("(* RunK2D: length 2 *)\n"
                 "(* usecs   MFLOPS   # MFLOPs   runs *)\n"
                 "      34    21.16          0      1\t(* RunK2D 2 R1 45 10.01 20.02 *)\n"
                 "    4030   178.65          1   1000\t(* RunK2D 2 R1000 45 10.01 20.02 *)\n"
                 "\n(* RunK2D: length 4 *)\n"));
}

TEST(BrookRows, AreReadBackAsTheSameStudy) {
  const paceline::Run read =
      std::get<paceline::Run>(read_results(render({chain_run()}, Format::pts, {}), "f").at(0));
  EXPECT_THAT(render({read}, Format::table, {}), ContainsRegex("brook +launch +4.0[01] µs"));
  EXPECT_THAT(render({read}, Format::pts, {}), HasSubstr("(* RunK2D 2048 R1000 45 8398.61 "));
}

TEST(BrookRows, AreOfOneBackEnd) {
  paceline::Run run = chain_run();
  run.results.push_back(chain_result(2, 1, "opencl"));
  EXPECT_THAT(test::user_error_of([&] { render({run}, Format::pts, {}); }),
              HasSubstr("cuda, opencl"));
  EXPECT_THAT(test::user_error_of([] { render({test::full_run()}, Format::pts, {}); }),
              HasSubstr("paceline run transfer"));
}

TEST(BreakEvenTable, KeepsNamesAsText) {
  paceline::Run run;
  for (const std::int64_t n : {1, 10}) {
    run.results.push_back(test::timed_result({"<a|b>", {{"n", n}}, "omp"}, static_cast<double>(n)));
    run.results.push_back(test::timed_result({"<a|b>", {{"n", n}}, "cuda"}, 5));
  }
  EXPECT_THAT(render({run}, Format::table, {}),
              HasSubstr("<a|b>@cuda  n     from 10, not at 1  not timed"));
  EXPECT_THAT(render({run}, Format::markdown, {}),
              ContainsRegex(R"(&lt;a\\\|b&gt;.*cuda \| n \|)"));
}

}  // namespace
}  // namespace paceline

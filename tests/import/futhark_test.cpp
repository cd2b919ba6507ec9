#include <gmock/gmock.h>

#include "import/reading.hpp"
#include "kinds/futhark/driver/dataset.hpp"
#include "kinds/futhark/driver/reports.hpp"
#include "kinds/futhark/driver/spec.hpp"
#include "model/error.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Strings futhark_rows_of(const std::vector<Params>& all) {
  Strings rows(all.size());
  std::ranges::transform(all, rows.begin(),
                         [](const Params& params) { return CaseId{.params = params}.row(); });
  return rows;
}

Strings futhark_rows_in(const std::string& source) {
  return futhark_rows_of(futhark_params_of(read_futhark_datasets(source, "p.fut")));
}

TEST(FutharkDataset, ParametersAreValuesAndElementCounts) {
  EXPECT_THAT(futhark_rows_of(futhark_params({"#0 (\"-1.5e-2f32 100u32 true\")", "7i32 [4][8]f32",
                                              "#2 (\"[[1i8, 2i8], [3i8, 4i8]]\")", "data/a.in"})),
              ElementsAre("/arg0=-0.015/arg1=100/arg2=true", "/arg0=7/arg1=32", "/arg0=4",
                          "/dataset=data/a.in"));
}

TEST(FutharkDataset, ANumberThatWasCutIsNoParameter) {
  const FutharkArguments arguments = futhark_arguments("#0 (\"5i64 1000...\")");
  EXPECT_EQ(arguments.known.size(), 1);
  EXPECT_FALSE(arguments.complete);
}

TEST(FutharkDataset, DataSetsOfOneShapeKeepTheirNames) {
  EXPECT_THAT(futhark_rows_of(futhark_params({"[2][8]f32", "[4][4]f32"})),
              ElementsAre("/arg0=16/dataset=[2][8]f32", "/arg0=16/dataset=[4][4]f32"));
}

TEST(FutharkSpec, ReadsEveryKindOfInput) {
  EXPECT_THAT(
      futhark_rows_in("-- An input { is } described here.\r\n-- ==\r\n"
                      "-- input { 1_000i64\r\n--  [ 1,2 ,3, ] } output { 2 }\r\n"
                      "-- compiled random input { 4 [2][3]f32 } auto output\r\n"
                      "-- \"an input\" input { 2.5 }\r\n"
                      "-- input @ data/a.in.gz output @ data/a.out\r\n"
                      "-- script input { f {a=1} \"}\" }\r\n"
                      "-- script input @ make.futharkscript\r\n"
                      "-- structure gpu { SegMap 1 }\r\n-- warning: input\r\n"),
      ElementsAre("/arg0=1000/arg1=3", "/arg0=4/arg1=6", "/arg0=2.5/dataset=an input",
                  "/dataset=data/a.in", "/dataset=f {a=1} \"}\"", "/dataset=make.futharkscript"));
}

TEST(FutharkSpec, KnowsArgumentsThatFutharksNamesCut) {
  EXPECT_THAT(futhark_rows_in("-- ==\n-- input { [1000000i64, 2000000i64, 3000000i64, 4000000i64, "
                              "5000000i64] 77 }"),
              ElementsAre("/arg0=5/arg1=77"));
}

TEST(FutharkSpec, LeavesOutWhatFutharkDoesNotTime) {
  EXPECT_THAT(futhark_rows_in("-- ==\n-- nobench input { 1 }\n-- input { 2 } error: input\n"
                              "-- disable input { 3 }\n-- input { 4 }\n"),
              ElementsAre("/arg0=4"));
  EXPECT_THAT(futhark_rows_in("-- ==\n-- tags { nobench }\n\n-- ==\n-- input { 1 }"),
              ElementsAre());
}

TEST(FutharkSpec, EachDataSetHasASpecOfItsOwn) {
  const auto datasets =
      read_futhark_datasets("-- ==\n-- entry: f g\n-- big input { 1\n-- 2 } output @ o\n", "p.fut");
  ASSERT_EQ(datasets.size(), 2);
  EXPECT_EQ(datasets[1].spec(), "==\nentry: g\ninput { 1\n 2 } output @ o\n");
  EXPECT_EQ(read_futhark_spec(datasets[1].spec(), "spec").at(0).spec(), datasets[1].spec());
}

TEST(FutharkSpec, ANameInTwoBlocksGivesTwoCases) {
  const Strings rows =
      futhark_rows_in("-- ==\n-- \"a\" input @ one\n\n-- ==\n-- \"a\" input @ two\n");
  EXPECT_THAT(rows, ElementsAre("/dataset=a", "/dataset=a/occurrence=2"));
}

TEST(FutharkSpec, AnErrorNamesTheLine) {
  EXPECT_THAT([] { futhark_rows_in("\n-- ==\n-- input { 1 }\n-- inptu { 2 }\n"); },
              ThrowsMessage<UserError>(HasSubstr("p.fut: line 4: the test block needs \"input\"")));
  EXPECT_THAT([] { futhark_rows_in("-- ==\n-- input { 1\n"); },
              ThrowsMessage<UserError>(HasSubstr("line 2: the test block needs }")));
}

TEST(FutharkJson, RunsAreSamplesInSecondsAndAStringIsAFailure) {
  const auto results = read_futhark_json(
      R"({"p.fut:f": {"datasets": {"[100]f32": {"runtimes": [30, 10, 20], "bytes": {"device": 8}},
          "[20]f32": "a and b do not match:", "slow": "Execution exceeded 1 seconds."}}})",
      "r.json", "cuda");
  ASSERT_EQ(results.size(), 3);
  EXPECT_EQ(results[0].status, Status::wrong);
  EXPECT_EQ(results[1].id.name(), "p.fut:f/arg0=100@cuda");
  EXPECT_DOUBLE_EQ(results[1].metrics[0].value, 20e-6);
  EXPECT_EQ(results[1].metrics[0].samples.size(), 3);
  EXPECT_EQ(results[1].metric("memory:device")->value, 8);
  EXPECT_EQ(results[2].status, Status::timeout);
}

TEST(FutharkText, ReadsEveryGenerationOfRows) {
  for (const char* text :
       {"Results for p.fut:\ndataset #0 (\"5i32\"):  123.00us (avg. of 10 runs; RSD: 0.10)\n",
        "Results for p.fut:\n#0 (\"5i32\"):  123\u03bcs (RSD: 0.100; min:  -5%; max:  +5%)\n",
        "p.fut (using p.fut.tuning):\r\n#0 (\"5i32\"):  123\u03bcs (95% CI: [ 120.1, "
        "125.9])\r\n"}) {
    const auto results = test::run_in(text).results;
    ASSERT_EQ(results.size(), 1) << text;
    EXPECT_EQ(results[0].id.row(), "p.fut/arg0=5");
    EXPECT_DOUBLE_EQ(results[0].metrics[0].value, 123e-6);
  }
}

TEST(FutharkText, ABenchFileGivesMachineBackEndAndFailures) {
  const auto run = test::run_in(
      "A CPU with 8 cores\nBackend: ispc\n\np.fut:f (no tuning file):\n"
      "#0 (\"0i32\"): \nError: division by zero\n\nBacktrace:\n-> #0  p.fut:3:5-9\n\n"
      "tiny:        \np.fut.actual and p.fut.expected do not match:\nValue #0: expected 1\n"
      "#2 (\"2i32\"):     70\u03bcs (95% CI: [ 1.0, 2.0])\n");
  EXPECT_EQ(run.about.machines.at(local_machine).cores, 8);
  ASSERT_EQ(run.results.size(), 3);
  EXPECT_THAT(run.results[0].message, HasSubstr("p.fut:3:5-9"));
  EXPECT_EQ(run.results[1].status, Status::wrong);
  EXPECT_EQ(run.results[2].id.name(), "p.fut:f/arg0=2@ispc");
}

TEST(FutharkText, ARowThatIsCutOffIsAnError) {
  EXPECT_THAT([] { read_futhark_rows("p.fut:\n#0 (\"5i32\"):     12", "r.bench"); },
              ThrowsMessage<UserError>(HasSubstr("r.bench: line 2")));
}

TEST(SneakerCsv, CellsAreMicrosecondsAndEmptyOnesNoCases) {
  const auto results = test::run_in("entry,n,c,multicore\nf,10,19,\n").results;
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0].id.name(), "f/n=10@c");
  EXPECT_DOUBLE_EQ(results[0].metrics[0].value, 19e-6);
}

TEST(SneakerCsv, ReadsASpreadsheetsCopyButNoGroupedDigits) {
  const auto results = test::run_in("Timings\n\nN;OpenCL\n2.0;1714\n").results;
  ASSERT_EQ(results.size(), 1);
  EXPECT_EQ(results[0].id.name(), "sneaker/n=2@opencl");
  EXPECT_THAT([] { test::run_in("n;c\n2;1.000\n"); },
              ThrowsMessage<UserError>(HasSubstr("whole microseconds")));
}

}  // namespace
}  // namespace paceline

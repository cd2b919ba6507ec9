// What people add to a table of results in a spreadsheet.
#include "import/reading.hpp"

namespace paceline::test {
namespace {

constexpr const char* gbench_sheet =
    "name,iterations,real_time,cpu_time,time_unit,hits\na,10,2,2,ms,1\nb,30,4,4,ms,\n";
constexpr const char* hyperfine_sheet =
    "command,mean,stddev,median,user,system\na,1,0,1,0.5,0\nb,3,0,3,1.5,0\n";
constexpr const char* sneaker_sheet = "n,c\n1,100\n2,300\n";

TEST(Spreadsheet, ARowOfTotalsIsNoCase) {
  for (const auto& [sheet, row] :
       {std::pair{gbench_sheet, "Total,40,6,6,ms,1\n"},
        std::pair{gbench_sheet, "Average:,20,3,3,,\n"},
        std::pair{gbench_sheet, "Mean (all),20,3,3,ms,\nTotal time,40,6,6,ms,\n"},
        std::pair{hyperfine_sheet, "TOTAL,4,0,4,2,0\n"},
        std::pair{sneaker_sheet, "Total,400\nMean,200\nGeomean,173.2\n"}}) {
    EXPECT_EQ(cases_in(sheet + std::string(row)), cases_in(sheet)) << row;
  }
}

TEST(Spreadsheet, NorIsARowOfAnotherStatistic) {
  const std::string sheet =
      "name,iterations,real_time,cpu_time,time_unit\na,90,9,8,ms\nb,10,1,1,ms\nc,20,2,3,ms\n";
  EXPECT_EQ(cases_in(sheet + "Median,20,2,3,ms\nMax,90,9,8,ms\nMin,10,1,1,ms\nCount,3,3,3,\n"
                             "Stdev,44,4.4,3.6,ms\nStd. Dev.,35.59,3.559,2.944,ms\n"),
            cases_in(sheet));
  for (const char* row :
       {"max,10,1,1,ms\n", "max,90,9.01,8.01,ms\n", "median,20,2,5,ms\n", "\"min\",10,1,1,ms\n"})
    EXPECT_EQ(cases_in(sheet + row).size(), 4) << row;
}

TEST(Spreadsheet, ABenchmarkMayHaveTheNameOfATotal) {
  for (const char* row : {"sum,7,9,9,ms,\n", "\"mean\",20,3,3,ms,\n", "\"Total\",7,6,6,ms,\n"}) {
    EXPECT_EQ(cases_in(gbench_sheet + std::string(row)).size(), 3) << row;
  }
}

TEST(Spreadsheet, WhatIsNeitherRowNorTotalIsRefusedByItsLine) {
  for (const auto& [sheet, row] :
       {std::pair{gbench_sheet, "c,10,#DIV/0!,2,ms,\n"},
        std::pair{gbench_sheet, "c,10,2,2,ms,#N/A\n"}, std::pair{gbench_sheet, "c,10,2,2,ms,n/a\n"},
        std::pair{gbench_sheet, "#REF!,10,2,2,ms,\n"},
        std::pair{gbench_sheet, "Total,40,7,7,ms,\n"}, std::pair{gbench_sheet, ",40,6,6,ms,\n"},
        std::pair{hyperfine_sheet, "c,1,0,n/a,1,0\n"}, std::pair{sneaker_sheet, "Err:502,5\n"},
        std::pair{sneaker_sheet, "n/a,5\n"}, std::pair{sneaker_sheet, "3,slow\n"},
        std::pair{sneaker_sheet, "Measured on May 5, 2024\n"}}) {
    EXPECT_THAT(error_in(sheet + std::string(row)), StartsWith("f: line 4: ")) << row;
  }
}

TEST(Spreadsheet, ATotalAboveItsRowsIsRefusedByItsLine) {
  const std::string header = "name,iterations,real_time,cpu_time,time_unit\n";
  const std::string rows = "a,10,2,2,ms\nb,30,4,4,ms\n";
  EXPECT_THAT(error_in(header + "Total,40,6,6,ms\n" + rows), StartsWith("f: line 2: "));
  EXPECT_EQ(cases_in(header + "Total,7,9,9,ms\n" + rows).size(), 3);
}

TEST(Spreadsheet, AColumnOfRemarksIsNoCounter) {
  EXPECT_THAT(metrics_in("name,iterations,real_time,cpu_time,remark\na,10,2,2,checked twice\n"),
              ElementsAre("time=2e-09 s", "cpu_time=2e-09 s"));
  EXPECT_EQ(cases_in("n,c,Remarks\n1,100,checked\n2,300,\n"), cases_in(sneaker_sheet));
}

TEST(Spreadsheet, AParameterMayHaveAHeaderInWords) {
  EXPECT_THAT(cases_in("command,mean,stddev,user,system,Parameter n\na,1,0,1,0,8\n"),
              ElementsAre("a/n=8@command time=1 s"));
}

TEST(Spreadsheet, ANoteBelowTheTableChangesNothing) {
  for (const char* sheet : {gbench_sheet, hyperfine_sheet, sneaker_sheet}) {
    for (const char* note :
         {"\nSource: the nightly job\n", "Twice as fast,\n", "# May 5, 2024\n"}) {
      EXPECT_EQ(cases_in(sheet + std::string(note)), cases_in(sheet)) << note;
    }
  }
}

}  // namespace
}  // namespace paceline::test

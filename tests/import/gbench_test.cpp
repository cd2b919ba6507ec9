#include "import/reading.hpp"

namespace paceline::test {
namespace {

std::string gbench_file(const std::string& rows, const std::string& context = "") {
  return R"({"context": {)" + context + "},\n\"benchmarks\": [" + rows + "]\n}";
}

constexpr const char* repeated_gbench_rows = R"(
  {"name": "a/1", "run_type": "iteration", "real_time": 900, "cpu_time": 1, "time_unit": "us"},
  {"name": "b", "run_type": "iteration", "real_time": 7},
  {"name": "a/1", "run_type": "iteration", "real_time": 1.1, "cpu_time": 1, "time_unit": "ms"},
  {"name": "a/1_mean", "run_name": "a/1", "run_type": "aggregate", "aggregate_name": "mean",
   "real_time": 5},
  {"name": "a/1_cv", "run_name": "a/1", "run_type": "aggregate", "aggregate_name": "cv",
   "real_time": 0.1, "misses": NaN, "hits": -Infinity},
  {"name": "a_BigO", "big_o": "N", "real_coefficient": 3},
  {"name": "a_RMS", "rms": 2%})";

TEST(GbenchJson, PoolsRepetitionsButNotAggregates) {
  const std::string text = gbench_file(repeated_gbench_rows);
  EXPECT_THAT(cases_in(text), ElementsAre("a/1@gbench time=0.001 s", "b@gbench time=7e-09 s"));
  EXPECT_EQ(run_in(text).results[0].metrics[0].samples.size(), 2);
}

TEST(GbenchJson, ReadsTheSameWithSortedKeysOrAmongOtherOutput) {
  const std::string rows = repeated_gbench_rows;
  const Strings expected = cases_in(gbench_file(rows));
  EXPECT_EQ(cases_in(R"({"benchmarks": [)" + rows + R"(], "context": {}})"), expected);
  EXPECT_EQ(cases_in("[INFO] warming up\n" + gbench_file(rows) + "\nbye\n"), expected);
}

TEST(GbenchJson, TellsOldAggregatesFromBenchmarksThatEndLikeThem) {
  EXPECT_THAT(
      cases_in(gbench_file(R"(
    {"name": "rolling_mean", "iterations": 5, "real_time": 1},
    {"name": "x_mean", "iterations": 9, "real_time": 4},
    {"name": "x_median", "iterations": 9, "real_time": 3},
    {"name": "x_stddev", "run_type": "aggregate", "iterations": 9, "real_time": 2},
    {"name": "y_stddev", "iterations": 9, "real_time": 2})")),
      ElementsAre("rolling_mean@gbench time=1e-09 s", "x@gbench time=3e-09 s", "y@gbench skipped"));
}

TEST(GbenchJson, GivesNoTimeToErrorsAndSkips) {
  const std::string text = gbench_file(R"(
    {"name": "a", "run_type": "iteration", "real_time": 4},
    {"name": "a", "run_type": "iteration", "real_time": 0, "error_occurred": true, "error_message": "no device"},
    {"name": "a", "run_type": "iteration", "real_time": 0, "skipped": true},
    {"name": "b", "real_time": 0, "skipped": true})");
  EXPECT_THAT(cases_in(text), ElementsAre("a@gbench failed", "b@gbench skipped"));
  EXPECT_EQ(run_in(text).results[0].message, "no device");
}

TEST(GbenchJson, CountersNeverStandInForItsOwnFields) {
  EXPECT_THAT(metrics_in(gbench_file(R"({"name": "a", "real_time": 4, "bytes_per_second": 8,
                "name": 1, "real_time": 99, "rms": 2, "skipped": 3, "time": 5})")),
              ElementsAre("time=4e-09 s", "bytes_per_second=8 B/s higher", "rms=2 unknown",
                          "skipped=3 unknown", "time_counter=5 unknown"));
}

TEST(GbenchJson, ReadsEachSpellingOfTheDate) {
  for (const char* date :
       {"2019-12-01 08:30:00", "12/01/19 08:30:00", "2019-12-01T10:30:00+02:00"}) {
    const std::string context = fmt::format(R"("date": "{}", "num_cpus": 4.0)", date);
    const Provenance about = run_in(gbench_file(R"({"name": "a", "real_time": 4})", context)).about;
    EXPECT_EQ(about.started, "2019-12-01T08:30:00Z") << date;
    EXPECT_EQ(about.machines.at(local_machine).cores, 4);
  }
}

TEST(GbenchJson, ErrorsNameThePlace) {
  EXPECT_EQ(error_in(gbench_file(R"({"name": "a", "real_time": 1}, 7)")),
            "f: benchmarks[1]: expected an object, found 7");
  EXPECT_THAT(error_in(gbench_file(R"({"name": "a", "real_time": 1, "time_unit": "kg"})")),
              StartsWith("f: benchmarks[0].time_unit:"));
  EXPECT_THAT(error_in(gbench_file("")), HasSubstr("no benchmarks"));
  const std::string text = gbench_file(repeated_gbench_rows);
  for (std::size_t size = 1; size < text.size(); ++size) {
    EXPECT_THAT(error_in(text.substr(0, size)), StartsWith("f: line ")) << size;
  }
}

constexpr const char* gbench_csv_text =
    R"(name,iterations,real_time,cpu_time,time_unit,label,error_occurred,error_message,"Hits"
"f<int,char>/8",100,2.5,2,us,,,,7
"f<int,char>/8",100,2.5,2,us,,,,7
"f<int,char>/8",100,2.5,2,us,,,,7
"f<int,char>/8_mean",3,9,9,us,,,,7
"f<int,char>/8_stddev",3,1,1,us,,,,0
"f<int,char>/8_cv",3,1e+06,1e+06,,,,,-nan
"f<int,char>_BigO",,70,71,N,,,,
"bad",,,,,,true,"said ""no"""
"off",,,,,,false,"later"
)";

TEST(GbenchCsv, ReadsRowsBelowTheContext) {
  const std::string text =
      std::string("2026-01-02T03:04:05+00:00\nRunning ./b\nRun on (2 X 9 MHz CPU s)\n") +
      gbench_csv_text;
  EXPECT_THAT(cases_in(text), ElementsAre("f<int,char>/8@gbench time=2.5e-06 s",
                                          "bad@gbench failed", "off@gbench skipped"));
  EXPECT_THAT(metrics_in(text),
              ElementsAre("time=2.5e-06 s", "cpu_time=2e-06 s", "Hits=7 unknown"));
  EXPECT_EQ(run_in(text).results[1].message, R"(said "no")");
  EXPECT_EQ(run_in(text).about.started, "2026-01-02T03:04:05Z");
  expect_no_cut_misreads(text);
}

TEST(GbenchCsv, ReadsWhatASpreadsheetSaves) {
  const std::string header = "name,iterations,real_time,cpu_time,time_unit,label\n";
  const std::string plain = header + "a,10,2.5,2,ms,\n";
  for (const std::string& text :
       {"\xef\xbb\xbf" + replaced(plain, '\n', "\r\n"), "Nightly,,,,,\n,,,,,\n" + plain,
        replaced(plain, ',', "\t"), replaced(replaced(plain, ',', ";"), '.', ","),
        header + "a,10,2.5,2,ms,\"two\nlines\"\n",
        std::string("Name,Iterations,Real_Time,CPU_Time,Time_Unit\na,10,2.5,2,ms")}) {
    EXPECT_THAT(cases_in(text), ElementsAre("a@gbench time=0.0025 s")) << text;
  }
  EXPECT_THAT(error_in(replaced(header, ',', ";") + "a;10;1.250;2,5;ms;\n"),
              StartsWith("f: line 2: 2,5 is unclear"));
  EXPECT_THAT(error_in(header + "f<a,b>,10,2.5,2,ms,x\n"), HasSubstr("needs quotes"));
}

constexpr const char* gbench_table = R"(-----------------------------------
Benchmark           Time       CPU   Iterations UserCounters...
-----------------------------------
f<a, b>/8        26.3 ns   26.1 ns   4499 bytes_per_second=2Ki/s hits=1.5k a label
f<a, b>/8_mean   99.0 ns   99.0 ns      3
f<a, b>/8_stddev 0.11 ns   0.10 ns      3
f<a, b>/8_cv     0.45 %    0.38 %       3
f<a, b>_BigO     38.16 N   38.17 N
tiny                2 ns      2 ns   1000
bad              ERROR OCCURRED: 'no device'
)";

TEST(GbenchConsole, ReadsTimesCountersAndErrors) {
  EXPECT_THAT(cases_in(gbench_table), ElementsAre("f<a, b>/8@gbench time=2.63e-08 s",
                                                  "tiny@gbench time=2e-09 s", "bad@gbench failed"));
  EXPECT_THAT(metrics_in(gbench_table),
              ElementsAre("time=2.63e-08 s", "cpu_time=2.61e-08 s",
                          "bytes_per_second=2048 B/s higher", "hits=1500 unknown"));
  EXPECT_THAT(
      metrics_in("Benchmark Time CPU Iterations Ops\n\x1b[32ma \x1b[m 70 ms 60 ms 9 3M/s\n"),
      ElementsAre("time=0.07 s", "cpu_time=0.06 s", "Ops=3000000 higher"));
}

constexpr const char* two_console_rows = R"(Benchmark      Time        CPU   Iterations
a           1000 ns     900 ns           10
b           2.00 us    1.90 us           30
)";

TEST(GbenchConsole, TotalsUnderTheTableAreNoCases) {
  const std::string table = two_console_rows;
  for (const char* rest : {"\nTotal    3000 ns   2800 ns   40\nMax    2000 ns   1900 ns   30\n",
                           "Mean 1500 ns 1400 ns 20\n", "# was 1200 ns 1300 ns 5\n"}) {
    EXPECT_EQ(cases_in(table + rest), cases_in(table)) << rest;
  }
  for (const char* rest : {"Total     500 ns    500 ns   70\n", "\nf<a, b>   5 ns    5 ns   70\n"})
    EXPECT_EQ(cases_in(table + rest).size(), 3) << rest;
}

TEST(GbenchConsole, RefusesWhatMayBeANoteOrATotal) {
  for (const char* rest :
       {"\nthe baseline was 1200 ns 1300 ns 5\n", "\nNote: was    1200 ns    1300 ns    5\n",
        "\nTotal    3000 ns   2800 ns   7\n", "c  1 us  1 us  20\nTotal  4 us  3.8 us  60\n"}) {
    EXPECT_THAT(error_in(two_console_rows + std::string(rest)), StartsWith("f: line 5: ")) << rest;
  }
}

TEST(GbenchConsole, FlagsTimesWithTooFewDigits) {
  const std::vector<Result> results = run_in(gbench_table).results;
  EXPECT_THAT(texts_of(results[0].doubts), ElementsAre());
  EXPECT_THAT(texts_of(results[1].doubts), ElementsAre(HasSubstr("rounds its time")));
}

TEST(GbenchConsole, RefusesARowThatIsCutOff) {
  for (const char* row : {"sor", "sort 26.", "sort 26.3 ns 26", "sort 26.3 ns 26.3 ns"}) {
    EXPECT_THAT(error_in(std::string(gbench_table) + row), StartsWith("f: line 11: ")) << row;
  }
}

TEST(GbenchCounters, HaveADirectionOnlyIfTheirNameOrUnitStatesIt) {
  EXPECT_THAT(metrics_in(gbench_file(R"({"name": "a", "real_time": 4, "QPS": 1, "FLOPs": 2,
                "GFLOPS": 3, "rows_per_sec": 4, "max_bytes_used": 5})")),
              testing::UnorderedElementsAre("time=4e-09 s", "QPS=1 unknown", "FLOPs=2 unknown",
                                            "GFLOPS=3 higher", "rows_per_sec=4 higher",
                                            "max_bytes_used=5"));
}

// Such as "a=1,2 a/occurrence=2=30", in nanoseconds.
std::string samples_in(const std::string& text) {
  Strings cases;
  for (const Result& result : run_in(text).results) {
    Strings times;
    for (const double time :
         result.metrics.empty() ? std::vector<double>() : result.metrics[0].samples) {
      times.push_back(fmt::format("{:.0f}", time * 1e9));
    }
    cases.push_back(result.id.row() + "=" + join(times, ","));
  }
  return join(cases, " ");
}

TEST(GbenchTwins, AreToldApartByTheirIndicesWhateverTheirOrder) {
  const auto row = [](int family, int instance, int time) {
    return fmt::format(R"({{"name": "a", "run_type": "iteration", "family_index": {},
      "per_family_instance_index": {}, "real_time": {}}})",
                       family, instance, time);
  };
  EXPECT_EQ(
      samples_in(gbench_file(join({row(1, 0, 30), row(0, 0, 1), row(1, 1, 7), row(0, 0, 2)}))),
      "a/occurrence=2=30 a=1,2 a/occurrence=3=7");
}

TEST(GbenchTwins, ShowInOlderJsonByARepetitionThatComesAgain) {
  const auto row = [](int repetition, int time) {
    return fmt::format(
        R"({{"name": "a", "run_type": "iteration", "repetition_index": {}, "real_time": {}}})",
        repetition, time);
  };
  EXPECT_EQ(samples_in(gbench_file(join({row(0, 1), row(1, 2), row(0, 30), row(1, 40)}))),
            "a=1,2 a/occurrence=2=30,40");
}

class GbenchTwinsInText : public testing::TestWithParam<bool> {
 protected:
  // A row is "NAME TIME ITERATIONS", and "-" is the header.
  static std::string samples_of(const Strings& rows) {
    std::string text;
    for (const std::string& row : rows) {
      const Strings cells = split(row, ' ');
      if (row == "-") {
        text +=
            GetParam() ? "name,iterations,real_time,cpu_time\n" : "Benchmark Time CPU Iterations\n";
      } else {
        text += GetParam() ? fmt::format("\"{}\",{},{},1\n", cells[0], cells[2], cells[1])
                           : fmt::format("{} {} ns 1 ns {}\n", cells[0], cells[1], cells[2]);
      }
    }
    return samples_in(text);
  }
};

TEST_P(GbenchTwinsInText, AreRowsThatNoAggregateSumsUp) {
  EXPECT_EQ(samples_of({"-", "a 1 9", "a 30 9", "b 5 9"}), "a=1 a/occurrence=2=30 b=5");
}

TEST_P(GbenchTwinsInText, KeepTheirOwnRepetitionsOrAggregates) {
  EXPECT_EQ(samples_of({"-", "a 1 9", "a 3 9", "a_mean 2 2", "a_stddev 1 2", "a 30 7", "a 50 7",
                        "a_mean 40 2", "a_stddev 9 2"}),
            "a=1,3 a/occurrence=2=30,50");
  EXPECT_EQ(samples_of({"-", "a_mean 2 2", "a_stddev 1 2", "a_mean 40 2", "a_stddev 9 2"}),
            "a=2 a/occurrence=2=40");
}

TEST_P(GbenchTwinsInText, AreNotRepetitionsThatWereSortedOrCameFromAnotherCall) {
  EXPECT_EQ(samples_of({"-", "a_stddev 1 2", "a_mean 2 2", "a 3 9", "a 1 9"}), "a=3,1");
  EXPECT_EQ(samples_of({"-", "a/repeats:2 3 9", "a/repeats:2 1 9"}), "a/repeats:2=3,1");
  EXPECT_EQ(samples_of({"-", "a 1 9", "a 30 9", "-", "a 2 8", "a 40 8"}),
            "a=1,2 a/occurrence=2=30,40");
}

INSTANTIATE_TEST_SUITE_P(IsCsv, GbenchTwinsInText, testing::Bool());

TEST(GbenchJson, KeepsTheVersionWhereThreadsMakeItMatter) {
  const auto facts = [](const std::string& name, const std::string& context) {
    const std::string row = fmt::format(R"({{"name": "{}", "real_time": 4}})", name);
    return run_in(gbench_file(row, context)).results.at(0).facts;
  };
  EXPECT_EQ(facts("a/threads:4", R"("library_version": "v1.9.1")"),
            (Params{{"library_version", "v1.9.1"}}));
  EXPECT_EQ(facts("a/threads:4", R"("library_build_type": "release")"),
            (Params{{"library_version", "before 1.8.4"}}));
  EXPECT_EQ(facts("a/threads:4", ""), Params());
  EXPECT_EQ(facts("a/threads:1", R"("library_version": "v1.9.1")"), Params());
}

TEST(GbenchConsole, RefusesARowWithoutItsTimes) {
  for (const char* row : {"sort n/a n/a 100\n", "sort 12 ns #DIV/0! 100\n"}) {
    EXPECT_THAT(error_in(std::string(gbench_table) + row), StartsWith("f: line 11: ")) << row;
  }
}

}  // namespace
}  // namespace paceline::test

#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Reading : public CommandTest {
 protected:
  Reading() {
    folder.write("old.json", R"({"context": {"date": "2020-01-01 00:00:00"}, "benchmarks": [
      {"name": "big", "real_time": 900, "cpu_time": 900, "time_unit": "us", "bytes_per_second": 8},
      {"name": "tiny<a,b>", "real_time": 1.8, "cpu_time": 1.8, "time_unit": "ns"},
      {"name": "off", "real_time": 5, "cpu_time": 5},
      {"name": "gone", "real_time": 5, "cpu_time": 5}]})");
    folder.write("new.json", R"({"context": {"date": "2021-01-01 00:00:00"}, "benchmarks": [
      {"name": "big", "real_time": 1.0, "cpu_time": 1, "time_unit": "ms", "bytes_per_second": 4},
      {"name": "big", "real_time": 1.2, "cpu_time": 1, "time_unit": "ms", "bytes_per_second": 4},
      {"name": "big_mean", "iterations": 2, "real_time": 99, "cpu_time": 99},
      {"name": "big_stddev", "iterations": 2, "real_time": 1, "cpu_time": 1},
      {"name": "tiny<a,b>", "real_time": 2.2, "cpu_time": 2.2, "time_unit": "ns"},
      {"name": "off", "real_time": 0, "cpu_time": 0, "skipped": true}]})");
  }

  void write_figure(const std::string& file, double value, const std::string& unit) const {
    const Json result{{"label", "sum"}, {"value", value}, {"unit", unit}};
    folder.write(file, dump_json({{"results", Json::array({result})}}));
  }
};

TEST_F(Reading, ComparesAcrossUnitsAndLeavesOneSidedCasesOutOfTheMean) {
  const Json comparison =
      json_of("paceline compare old.json new.json --margin 2 --fail-on slower", 3);
  std::map<std::string, Json> cases;
  for (const Json& each : comparison["cases"]) cases[each["benchmark"]] = each;
  ASSERT_EQ(cases.size(), 4);
  for (const char* name : {"big", "tiny<a,b>"}) {
    EXPECT_EQ(cases[name]["verdict"], "slower");
    EXPECT_NEAR(cases[name]["ratio"].get<double>(), 11.0 / 9, 1e-12);
  }
  EXPECT_EQ(cases["gone"]["verdict"], "removed");
  EXPECT_THAT(cases["off"]["note"].get<std::string>(), HasSubstr("skipped"));
  EXPECT_NEAR(comparison["geomean"].get<double>(), 11.0 / 9, 1e-12);
  EXPECT_EQ(comparison["paired"], false);
}

TEST_F(Reading, AnUnknownReferenceColumnIsRefusedBeforeMeasuring) {
  EXPECT_THAT(refusal_of("paceline show old.json --relative-to cuda:vendor"),
              HasSubstr("--relative-to cuda:vendor: no column has that name; there are gbench"));
  EXPECT_THAT(output_of("paceline show old.json --relative-to gbench"),
              HasSubstr("speed-up over gbench"));
  EXPECT_THAT(refusal_of("paceline run 'touch called' --driver command --relative-to omp"),
              HasSubstr("there are command"));
  EXPECT_FALSE(fs::exists(folder.path() / "called"));
  EXPECT_EQ(json_of("paceline runs").size(), 0);
}

TEST_F(Reading, ARateThatDropsIsSlowerAndOtherUnitsAreRefused) {
  write_figure("a.json", 2, "GB/s");
  write_figure("b.json", 1000, "MB/s");
  write_figure("c.json", 1000, "instr");
  write_figure("d.json", 1000, "W");
  write_figure("e.json", 1000, "uJ");
  const Json dropped = json_of("paceline compare a.json b.json")["cases"][0];
  EXPECT_EQ(dropped["verdict"], "slower");
  EXPECT_EQ(dropped["ratio"], 2);
  EXPECT_EQ(json_of("paceline compare a.json c.json")["cases"][0]["ratio"], nullptr);
  EXPECT_THAT(output_of("paceline compare d.json e.json", 1), HasSubstr("cannot be converted"));
}

TEST_F(Reading, ImportedRunsKeepTheirDatesAndCanBeRemoved) {
  EXPECT_EQ(output_of("paceline import new.json old.json --save night"), "saved 2 runs as night\n");
  EXPECT_EQ(json_of("paceline show night")["results"],
            json_of("paceline show new.json")["results"]);
  EXPECT_EQ(json_of("paceline show night~1")["started"], "2020-01-01T00:00:00Z");
  EXPECT_THAT(output_of("paceline compare night~1 night"), HasSubstr("+22.2%"));
  EXPECT_THAT(refusal_of("paceline runs --format gbench"), HasSubstr("runs has table"));
  output_of("paceline runs rm night");
  const Json runs = json_of("paceline runs");
  ASSERT_EQ(runs.size(), 1);
  EXPECT_EQ(runs[0]["started"], "2020-01-01T00:00:00Z");
}

TEST_F(Reading, ABadFileIsNamedAndNothingIsStored) {
  folder.write("cut.json", "{\"context\": {},\n\"benchmarks\": [{\"name\"");
  folder.write("empty.json", "");
  folder.write("deep.json", std::string(101, '['));
  fs::resize_file(folder.write("huge.json", "{"), (std::uintmax_t{1} << 30) + 1);
  for (const auto& [file, problem] : std::map<std::string, std::string>{
           {"cut.json", "cut.json: line 2, column 23: the JSON is cut off"},
           {"empty.json", "empty.json: it is empty"},
           {"deep.json", "deep.json: line 1, column 101: the JSON is nested more than 100"},
           {"huge.json", "huge.json: a result file may hold at most 1 GiB"}}) {
    EXPECT_THAT(refusal_of("paceline import --save x old.json " + file), HasSubstr(problem));
  }
  EXPECT_EQ(json_of("paceline runs"), Json::array());
}

TEST_F(Reading, WhatItWritesReadsBack) {
  const std::string expected = output_of("paceline show old.json --format csv");
  for (const std::string format : {"json", "gbench"}) {
    EXPECT_EQ(output_of("paceline show old.json --format " + format +
                        " | paceline show /dev/stdin --format csv"),
              expected);
  }
}

TEST_F(Reading, ComparePyAcceptsTheGbenchFormat) {
  const std::string script = "/usr/share/benchmark/compare.py";
  if (!fs::exists(script) || shell("/usr/bin/python3 -c 'import scipy'").exit.code != 0) {
    GTEST_SKIP() << "needs libbenchmark-tools and python3-scipy";
  }
  output_of(
      "paceline show old.json --format gbench >a && paceline show new.json --format gbench >b");
  const std::string report = output_of("/usr/bin/python3 " + script + " --no-color benchmarks a b");
  EXPECT_THAT(report, testing::ContainsRegex(R"(tiny<a,b> +\+0\.2222)"));
  EXPECT_THAT(report, Not(HasSubstr("off")));
}

TEST_F(Reading, AGermanLocaleGivesTheSameBytes) {
  // glibc leaks its copy of LOCPATH.
  const std::string german = "ASAN_OPTIONS=detect_leaks=0 LOCPATH=$PWD LC_ALL=de_DE.ISO-8859-1 ";
  if (shell("localedef -i de_DE -f ISO-8859-1 ./de_DE.ISO-8859-1").exit.code != 0) {
    GTEST_SKIP() << "needs the package locales";
  }
  ASSERT_EQ(output_of(german + "locale decimal_point"), ",\n");
  folder.write("a.csv", "name,iterations,real_time,cpu_time\na,1000,1234.5,1.5\n");
  for (const std::string line : {"show a.csv", "show new.json", "compare old.json new.json"}) {
    for (const char* format : {"table", "json", "csv", "csv-long", "md"}) {
      const std::string command = fmt::format("paceline {} --format {}", line, format);
      EXPECT_EQ(output_of(german + command), output_of("LC_ALL=C " + command));
    }
  }
}

}  // namespace
}  // namespace paceline::test

#include <gmock/gmock.h>

#include "drivers/driver.hpp"
#include "drivers/line_search.hpp"
#include "drivers/session.hpp"
#include "process/files.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class CommandDriver : public testing::Test {
 protected:
  std::vector<Metric> sample(const std::string& line, const OpenOptions& options = {}) {
    program.command = {{folder.script("program", line)}, {{"WORD", "prepare"}}, folder.path()};
    session = sessions_for({.timeout = timeout})(program);
    session->open({}, options);
    return session->sample(0).metrics;
  }

  std::string ending_of(const std::string& line) {
    try {
      sample(line);
    } catch (const CaseEnded& ended) {
      return std::string(to_string(ended.status)) + ": " + ended.what();
    }
    return "ok";
  }

  Strings names_of(const std::string& line) {
    Strings names;
    for (const Metric& metric : sample(line)) names.push_back(metric.name);
    return names;
  }

  std::string calls_when(const OpenOptions& options) {
    folder.write("calls", "");
    EXPECT_EQ(sample("echo call >> calls", options).at(0).samples.size(), 1);
    return read_file(folder.path() / "calls");
  }

  test::TempDir folder;
  Program program{.driver = command_driver};
  double timeout = 60;
  std::unique_ptr<Session> session;
};

TEST_F(CommandDriver, ACallGivesTimesAndMemory) {
  EXPECT_THAT(names_of("true"), ElementsAre("time", "user", "system", "peak_memory"));
  EXPECT_GT(sample("true").at(0).samples.at(0), 0);
  EXPECT_EQ(session->facts().result.command, program.command.line());
}

TEST_F(CommandDriver, EveryCallIsPreparedAndOnlyTheCheckWarmsUp) {
  program.prepare = "echo $WORD >> calls";
  program.warmup = 2;
  const std::string one = "prepare\ncall\n";
  EXPECT_EQ(calls_when({}), one + one + one);
  EXPECT_EQ(calls_when({.check = false}), one);
  EXPECT_EQ(calls_when({.once = true}), one);
}

TEST_F(CommandDriver, ABadEndIsNamedWithTheLastWords) {
  EXPECT_EQ(ending_of("echo one >&2; echo two >&2; exit 3"),
            "failed: the command exited with 3: two");
  EXPECT_EQ(session->take_output(), "one\ntwo\n");
  EXPECT_THAT(ending_of("ulimit -c 0; kill -SEGV $$"), HasSubstr("failed: the command crashed"));
  program.prepare = "exit 4";
  EXPECT_EQ(ending_of("true"), "failed: --prepare exited with 4");
}

TEST_F(CommandDriver, AHangIsATimeoutSilentOrNot) {
  timeout = 0.05;
  EXPECT_THAT(ending_of("sleep 600 & wait"), HasSubstr("timeout: "));
  program.reading.metrics = {{"score", "score (.*)"}};
  EXPECT_THAT(ending_of("yes"), HasSubstr("timeout: "));
}

TEST_F(CommandDriver, PrintedMetricsComeFirstWithTimesInSeconds) {
  program.reading.metrics = {{"time", "took (.*) ms$", "ms"},
                             {"rate", "rate:(.*)", "GB/s", Better::higher}};
  const std::string line = R"(printf 'took 1.5 ms\r\ntook 9 ms\nrate: +2e1')";
  EXPECT_THAT(names_of(line), ElementsAre("time", "rate", "wall", "user", "system", "peak_memory"));
  const std::vector<Metric> metrics = sample(line);
  EXPECT_EQ(metrics[0].unit, "s");
  EXPECT_DOUBLE_EQ(metrics[0].samples.at(0), 1.5e-3);
  EXPECT_EQ(metrics[1].unit, "GB/s");
  EXPECT_EQ(metrics[1].better, Better::higher);
  EXPECT_EQ(metrics[1].samples.at(0), 20);
}

TEST_F(CommandDriver, APrintedMetricIsNeverPooledWithABuiltInOneOfItsName) {
  program.reading.metrics = {{"peak_memory", "peak (.*)", "MB"}};
  std::vector<Metric> pooled;
  pool_samples(pooled, sample("echo peak 12"));
  EXPECT_THAT(pooled.at(0).samples, ElementsAre(12));
}

TEST_F(CommandDriver, AMetricThatIsMissingOrNoPlainNumberFailsTheCase) {
  program.reading.metrics = {{"score", "score (.*)"}};
  EXPECT_THAT(ending_of("echo other 1"), HasSubstr("no line of the output matches"));
  EXPECT_THAT(ending_of("echo score 1; exit 1"), HasSubstr("exited with 1"));
  for (const std::string text : {"1,5", "nan", "inf", "3 ms"}) {
    EXPECT_THAT(ending_of("echo score " + text), HasSubstr(text + "\", which is no plain number"));
  }
}

TEST_F(CommandDriver, AHugeLineDoesNotStopTheSearch) {
  program.reading.metrics = {{"score", ".*score (.*)"}};
  EXPECT_EQ(sample("printf '%01000000d\\nscore 4\\n' 0").at(0).samples.at(0), 4);
}

TEST_F(CommandDriver, TheFirstMatchCountsHoweverLongItsLineIs) {
  program.reading.metrics = {{"score", "score ([0-9]+)"}};
  EXPECT_EQ(sample("printf '%01000000d score 50\\nscore 1\\n' 0").at(0).samples.at(0), 50);
}

TEST_F(CommandDriver, APartOfANumberFailsTheCaseByItsLine) {
  program.reading.metrics = {{"score", "([0-9.]+) points"}};
  EXPECT_THAT(ending_of("echo; echo 1,250.5 points"),
              HasSubstr(R"(failed: in line 2 of the output, the pattern of score matched "250.5", )"
                        R"(which is only a part of "1,250.5")"));
}

TEST_F(CommandDriver, GroupedDigitsAreReadWhereTheyCanMeanNothingElse) {
  program.reading.metrics = {{"score", "([0-9.,]+) points"}};
  EXPECT_EQ(sample("echo 1,250.5 points").at(0).samples.at(0), 1250.5);
  EXPECT_EQ(sample("echo 1,250,000 points").at(0).samples.at(0), 1250000);
  for (const std::string text : {"1,250", "1.250,5", "1,25.5", "1024,250.5", "1,250.5,3"}) {
    EXPECT_THAT(ending_of("echo " + text + " points"), HasSubstr("no plain number")) << text;
  }
  program.reading.metrics = {{"score", "([0-9. ]+) points"}};
  EXPECT_EQ(sample("echo 1 250 points").at(0).samples.at(0), 1250);
  EXPECT_THAT(ending_of("echo 1 25.5 points"), HasSubstr("no plain number"));
}

TEST_F(CommandDriver, AFailedValidationOnStderrMakesTheCaseWrong) {
  program.reading.format = "babelstream";
  const std::string table = "echo Function MBytes/sec Min; echo Copy 1.000 0.10000 0.10000 0.10000";
  EXPECT_EQ(ending_of(table), "ok");
  EXPECT_EQ(ending_of("echo Validation failed on sum >&2; " + table),
            "wrong: Validation failed on sum");
}

TEST(LineSearch, AnswersAWorkerThatHasNoEngine) {
  // The pattern "(\d)$", and the texts "\xff\n42" and "x".
  EXPECT_EQ(answer_search("search,285c642924,ff0a3432"), "2,32,3432");
  EXPECT_EQ(answer_search("search,285c642924,78"), "none");
  EXPECT_EQ(answer_search(R"({"event":"start"})"), std::nullopt);
}

TEST(Recognise, AnExecutableGoesByTheMarksInIt) {
  const test::TempDir folder;
  const auto driver = [&](const std::string& text) {
    return driver_of_executable(folder.write("file", text));
  };
  const std::string elf = "\177ELF";
  EXPECT_EQ(driver(elf + "paceline-benchmark-protocol-1"), native_driver);
  EXPECT_EQ(driver(elf + "[--benchmark_list_tests={true|false}]"), gbench_driver);
  const std::string almost_a_block((1 << 20) - 10, '\0');
  EXPECT_EQ(driver(elf + almost_a_block + "RunSpecifiedBenchmarks"), gbench_driver);
  EXPECT_EQ(driver(elf + "other"), command_driver);
  EXPECT_EQ(driver("#!/bin/sh\n# RunSpecifiedBenchmarks"), command_driver);
  EXPECT_EQ(driver(""), command_driver);
}

TEST(Recognise, ASourceGoesByWhatItUses) {
  const test::TempDir folder;
  const auto driver = [&](const char* text) {
    return driver_of_source(folder.write("a.cpp", text));
  };
  EXPECT_EQ(driver("#include <benchmark/benchmark.h>"), gbench_driver);
  EXPECT_EQ(driver("void f(benchmark::State&);"), gbench_driver);
  EXPECT_EQ(driver("// was benchmark::State\nPACELINE_BENCHMARK(f);"), native_driver);
}

}  // namespace
}  // namespace paceline

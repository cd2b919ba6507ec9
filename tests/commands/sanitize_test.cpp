// --sanitize and crashes show the user's line.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class FaultLines : public CommandTest {
 protected:
  Json results_of(const std::string& options, int status) const {
    return json_of(fmt::format("paceline run {} {}", shell_line({source}), options),
                   status)["results"];
  }

  std::string place_of(const std::string& fault) const {
    const std::string text = read_file(source);
    const std::string before = text.substr(0, text.find("// " + fault + "\n"));
    return fmt::format(" at undefined.cpp:{}", split(before, '\n').size());
  }

  void expect_finding(const Json& result, const std::string& kind) const {
    const std::string message = result["message"];
    EXPECT_EQ(result["status"], "wrong") << message;
    EXPECT_THAT(message, testing::StartsWith(kind));
    EXPECT_THAT(message, testing::EndsWith(place_of(result["params"]["fault"])));
    EXPECT_THAT(read_file(result["log"].get<std::string>()), HasSubstr("#0 "));
    EXPECT_FALSE(shell(result["command"]).exit.ok());
  }

  void expect_findings_with(const std::string& options) const {
    const Json results = results_of("--sanitize -p fault=vector,overflow,leak " + options, 1);
    expect_finding(results.at(0), "AddressSanitizer: heap-buffer-overflow (read of size 4)");
    expect_finding(results.at(1), "UBSan: signed integer overflow");
    EXPECT_EQ(results.at(2)["verified"], true);
    EXPECT_THAT(results.at(2)["flags"].dump(), HasSubstr("its time means nothing"));
  }

  fs::path source = source_file("tests/benchmarks/undefined.cpp");
};

using Sanitize = FaultLines;
using Crash = FaultLines;

TEST_F(Sanitize, NamesTheToolTheFaultAndTheLine) {
  expect_findings_with("-b serial");
}

TEST_F(Sanitize, WorksWithClang) {
  expect_findings_with("-b serial --cxx clang++-19");
}

TEST_F(Sanitize, SeesAReadJustPastAnArrayOfTheHarness) {
  expect_finding(results_of("--sanitize -b serial -p fault=array", 1).at(0), "AddressSanitizer: ");
}

TEST_F(Sanitize, ReachesAGoogleBenchmarkSource) {
  folder.write("g.cpp", R"(#include <benchmark/benchmark.h>
void past(benchmark::State& state) {
  std::vector<int> values(state.range(0));
  for (auto _ : state) values.data()[8] += 1, benchmark::DoNotOptimize(values.data());
}
BENCHMARK(past)->Arg(8)->Arg(9);)");
  const Json results = json_of("paceline run g.cpp --sanitize", 1)["results"];
  EXPECT_THAT(results.at(0)["message"].get<std::string>(), testing::EndsWith(" at g.cpp:4"));
  EXPECT_EQ(results.at(1)["status"], "ok");
}

TEST_F(Sanitize, ReachesAProjectAndLeavesOutItsCommands) {
  folder.write("g.cpp", R"(#include <benchmark/benchmark.h>
void shift(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(1 << state.range(0));
}
BENCHMARK(shift)->Arg(40);
BENCHMARK_MAIN();)");
  folder.write("Makefile", "g: LDLIBS = -lbenchmark -pthread\ng: g.cpp\n");
  folder.write("paceline.toml", R"([suite.mine]
build = [["make"]]
benchmark = [{ name = "g", run = ["./g"] }, { name = "tool", run = ["true"] }])");
  const Finished finished = shell("paceline run --sanitize --format json");
  const Json results = Json::parse(finished.output)["results"];
  ASSERT_EQ(results.size(), 1);
  EXPECT_THAT(results[0]["message"].get<std::string>(), HasSubstr("UBSan: shift exponent 40"));
  EXPECT_THAT(finished.errors, HasSubstr("mine/tool is left out: --sanitize does not reach"));
}

TEST_F(Sanitize, WhatItCannotReachFailsIfItWasNamed) {
  const auto failure_of = [&](const std::string& what) {
    const Json result = json_of("paceline run --sanitize " + what, 1)["results"].at(0);
    EXPECT_EQ(result["status"], "failed");
    return result["message"].get<std::string>();
  };
  EXPECT_THAT(failure_of("stream/triad -b opencl"), HasSubstr("does not reach its kernels"));
  EXPECT_THAT(failure_of("-N true"), HasSubstr("does not reach commands"));
  const std::string command = results_of("-b serial --once", 0).at(0)["command"];
  EXPECT_THAT(failure_of(shell_line({shell_words(command).front()})),
              HasSubstr("built with -fsanitize=address"));
}

TEST_F(Crash, ShowsTheUsersLine) {
  const Json results = results_of("-b serial --once -p fault=null,abort,stack", 1);
  EXPECT_EQ(results.at(0)["message"],
            "the benchmark crashed (Segmentation fault)" + place_of("null"));
  EXPECT_EQ(results.at(1)["message"], "the benchmark crashed (Aborted)" + place_of("abort"));
  EXPECT_THAT(results.at(2)["message"].get<std::string>(), HasSubstr(" at undefined.cpp:"));
}

}  // namespace
}  // namespace paceline::test

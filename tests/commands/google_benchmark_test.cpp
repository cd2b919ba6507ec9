// The `gbench` driver with the installed Google Benchmark.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class RealGoogleBenchmark : public CommandTest {
 protected:
  // The benchmarks report times of their own, so that no test depends on a clock.
  RealGoogleBenchmark() {
    folder.write("own.cpp", R"source(#include <benchmark/benchmark.h>
#include <cstdio>
#include <cstdlib>
void scripted(benchmark::State& state) {
  const double factor = state.range(0) == 16 && getenv("SLOW") ? 1.1 : 1;
  for (auto _ : state) state.SetIterationTime(1e-4 * factor * state.range(0));
  state.counters["size"] = state.range(0);
  std::puts("chatter");
}
BENCHMARK(scripted)->Name("a<b, c+d>(e)")->Arg(1)->Arg(16)->Arg(128)->UseManualTime();
void refusing(benchmark::State& state) { state.SkipWithError("no input"); }
BENCHMARK(refusing);
BENCHMARK_MAIN();)source");
  }
};

TEST_F(RealGoogleBenchmark, ASourceRunsAsItIsAndKeepsItsCounters) {
  const Json results = json_of("paceline run own.cpp --budget 0.3", 1)["results"];
  ASSERT_EQ(results.size(), 4);
  EXPECT_EQ(results[1]["benchmark"], "a<b, c+d>(e)/16/manual_time");
  EXPECT_NEAR(results[1]["metrics"].at(0)["value"], 16e-4, 1e-9);
  EXPECT_EQ(results[1]["metrics"].back()["name"], "size");
  EXPECT_EQ(results[1]["metrics"].back()["value"], 16);
  EXPECT_EQ(results[3]["status"], "failed");
  EXPECT_EQ(results[3]["message"], "no input");
}

TEST_F(RealGoogleBenchmark, TwoExecutablesAreComparedCaseByCase) {
  output_of(
      "g++ own.cpp -lbenchmark -o old && sed 's/getenv(\"SLOW\")/1/; s/Arg(128)/Arg(2)/' own.cpp"
      " | g++ -xc++ - -lbenchmark -o new");
  const Json comparison =
      json_of("paceline ab ./old ./new --exclude refusing --budget 600 --fail-on slower", 3);
  std::map<std::string, std::string> verdicts;
  for (const Json& each : comparison["cases"]) {
    verdicts[split(each["benchmark"].get<std::string>(), '/').at(1)] = each["verdict"];
  }
  EXPECT_EQ(verdicts,
            (Settings{{"1", "same"}, {"16", "slower"}, {"2", "added"}, {"128", "removed"}}));
  EXPECT_NEAR(comparison["geomean"], std::sqrt(1.1), 1e-6);
}

TEST_F(RealGoogleBenchmark, TwoOfOneNameStayTwoCases) {
  folder.write("twins.cpp", R"source(#include <benchmark/benchmark.h>
#include <cstdlib>
void scripted(benchmark::State& state, double seconds) {
  for (auto _ : state) state.SetIterationTime(seconds);
}
BENCHMARK_CAPTURE(scripted, twin, 1e-4)->UseManualTime();
BENCHMARK_CAPTURE(scripted, twin, getenv("SLOW") ? 1e-2 : 1e-3)->UseManualTime();
BENCHMARK_MAIN();)source");
  output_of("g++ twins.cpp -lbenchmark -o twins");
  const Json cases = json_of("paceline ab ./twins --new env.SLOW=1 --budget 600")["cases"];
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0]["verdict"], "same");
  EXPECT_EQ(cases[1]["params"]["occurrence"], 2);
  EXPECT_NEAR(cases[1]["ratio"], 10, 1e-6);

  for (const char* format : {"json", "csv", "console"}) {
    output_of(
        fmt::format("./twins --benchmark_min_time=0.01 --benchmark_repetitions=3 "
                    "--benchmark_out=file --benchmark_out_format={} 2>&1",
                    format));
    const Json results = json_of("paceline show ./file")["results"];
    ASSERT_EQ(results.size(), 2) << format;
    EXPECT_EQ(results[1]["metrics"].at(0)["samples"].size(), 3) << format;
    EXPECT_NEAR(results[1]["metrics"].at(0)["value"], 1e-3, 1e-9) << format;
  }
}

TEST_F(CommandTest, GoogleBenchmarkFilesOfTwoVersionsAreComparedOnOneScale) {
  const auto write = [&](const char* file, const char* version, int time) {
    folder.write(file, fmt::format(R"({{"context": {{"library_version": "{}"}}, "benchmarks": [
      {{"name": "f/threads:4", "real_time": {}, "cpu_time": 50}}]}})",
                                   version, time));
  };
  write("old.json", "v1.8.4", 100);
  write("new.json", "v1.9.1", 400);
  const Json judged = json_of("paceline compare old.json new.json --margin 5")["cases"].at(0);
  EXPECT_EQ(judged["verdict"], "same");
  EXPECT_NEAR(judged["ratio"], 1, 1e-9);
  output_of("paceline show new.json --format gbench >exported.json");
  EXPECT_NEAR(json_of("paceline compare old.json exported.json")["cases"].at(0)["ratio"], 1, 1e-9);
}

TEST_F(RealGoogleBenchmark, ManyCasesShareAStartAndOneThatCrashesFailsAlone) {
  folder.write("many.cpp", R"source(#include <benchmark/benchmark.h>
#include <cstdlib>
#include <fstream>
void scripted(benchmark::State& state) {
  if (state.range(0) == 150) std::_Exit(9);
  for (auto _ : state) state.SetIterationTime(1e-6 * state.range(0));
}
BENCHMARK(scripted)->DenseRange(1, 300)->UseManualTime();
const bool is_counted = (std::ofstream("starts", std::ios::app) << "\n").good();
BENCHMARK_MAIN();)source");
  output_of("g++ many.cpp -lbenchmark -o many");
  const Json results = json_of("paceline run ./many --once", 1)["results"];
  ASSERT_EQ(results.size(), 300);
  for (int i = 1; i <= 300; ++i) {
    const Json& result = results[i - 1];
    ASSERT_EQ(result["status"], i == 150 ? "failed" : "ok") << result;
    if (i == 150) continue;
    EXPECT_NEAR(result["metrics"].at(0)["value"], 1e-6 * i, 1e-12);
  }
  EXPECT_LT(read_file(folder.path() / "starts").size(), 15);
}

class SteppedGoogleBenchmark : public CommandTest {
 protected:
  // Each start and each change of case is a line in `log`. Case 2 costs a tenth more on the new
  // side.
  SteppedGoogleBenchmark() {
    folder.write("steps.cpp", R"source(#include <benchmark/benchmark.h>
#include <sys/file.h>
#include <cstdlib>
#include <fstream>
const bool is_new = getenv("NEW");
long last = 0;
void note(long what) { std::ofstream("log", std::ios::app) << what << "\n"; }
void scripted(benchmark::State& state) {
  const long now = state.range(0);
  if (now != last) note(last = now);
  for (auto _ : state) state.SetIterationTime(now == 2 && is_new ? 11e-6 : 10e-6);
}
int main(int argc, char** argv) {
  if (getenv("LOCK") && flock(open("lock", O_CREAT, 0600), LOCK_EX | LOCK_NB) != 0) return 1;
  note(0);
  for (const int i : {1, 2, 3}) {
    const bool backwards = is_new && getenv("BACKWARDS");
    benchmark::RegisterBenchmark("f", scripted)->Arg(backwards ? 4 - i : i)->UseManualTime();
  }
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
})source");
  }

  Settings verdicts_with(const std::string& options, int status = 0) const {
    const Json comparison =
        json_of("paceline ab steps.cpp --new env.NEW=1 --budget 600 " + options, status);
    Settings verdicts;
    for (const Json& each : comparison["cases"]) {
      verdicts[split(each["benchmark"].get<std::string>(), '/').at(1)] = each["verdict"];
    }
    return verdicts;
  }

  const Settings right{{"1", "same"}, {"2", "slower"}, {"3", "same"}};
};

TEST_F(SteppedGoogleBenchmark, OnePairOfProcessesTakesTurnsThroughSeveralCases) {
  EXPECT_EQ(verdicts_with(""), right);
  EXPECT_THAT(output_of("tr -d '\\n' <log"), testing::ContainsRegex("00(1122|1133|2233)"));
}

TEST_F(SteppedGoogleBenchmark, TheSidesMayListTheirCasesInAnotherOrder) {
  EXPECT_EQ(verdicts_with("--env BACKWARDS=1"), right);
}

TEST_F(SteppedGoogleBenchmark, AProgramThatCannotRunTwiceAtOnceIsNotAskedTo) {
  EXPECT_EQ(verdicts_with("--env LOCK=1"), right);
}

TEST_F(RealGoogleBenchmark, TheExampleProjectBuildsOutsideItsFolder) {
  output_of(shell_line({"cp", "-r", source_file("examples/project"), "project"}));
  const std::string files = output_of("find project");
  const Json results = json_of("paceline run project --once")["results"];
  EXPECT_THAT(results.at(0)["benchmark"].get<std::string>(), testing::StartsWith("numbers/parse/"));
  EXPECT_EQ(output_of("find project"), files);
}

}  // namespace
}  // namespace paceline::test

// The `gbench` driver with the installed Google Benchmark.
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

TEST_F(RealGoogleBenchmark, TheExampleProjectBuildsOutsideItsFolder) {
  output_of(shell_line({"cp", "-r", source_file("examples/project"), "project"}));
  const std::string files = output_of("find project");
  const Json results = json_of("paceline run project --once")["results"];
  EXPECT_THAT(results.at(0)["benchmark"].get<std::string>(), testing::StartsWith("numbers/parse/"));
  EXPECT_EQ(output_of("find project"), files);
}

}  // namespace
}  // namespace paceline::test

// A time counts only if the answer is right.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Checking : public CommandTest {
 protected:
  Json results_of(const std::string& options, int status) const {
    const std::string faults = shell_line({source_file("tests/benchmarks/faults.cpp")});
    return json_of("paceline run " + faults + " --budget 0.05 " + options, status)["results"];
  }

  void expect_wrong(const std::string& options, const std::string& message) const {
    const Json result = results_of("--filter ^copy " + options, 1).at(0);
    EXPECT_EQ(result["status"], "wrong") << options;
    EXPECT_EQ(result["verified"], false);
    EXPECT_TRUE(result["metrics"].empty());
    EXPECT_THAT(result["message"].get<std::string>(), testing::ContainsRegex(message));
  }

  Json spinning_results(const std::string& filter_and_options) const {
    const std::string source = shell_line({source_file("tests/benchmarks/scattered.cpp")});
    return json_of("paceline run " + source + " -b serial --filter " +
                   filter_and_options)["results"];
  }
};

TEST_F(Checking, MakesAllRepeatedCallsThoughTheirChecksAreSlow) {
  folder.write("one.cpp", R"(#include <paceline/paceline.hpp>
void one(paceline::Case& c) {
  auto y = c.in_out<float>("y", 8'000'000);
  c.reference([&] { y.expected(0) = -y[0]; });
  c.run([&] { y.data()[0] = -y.data()[0]; });
}
PACELINE_BENCHMARK(one);)");
  const Json result = json_of("paceline run one.cpp -b serial --budget 0.1")["results"].at(0);
  EXPECT_GE(result["checked_calls"], 300);
}

TEST_F(Checking, NamesArrayIndexAndBothValues) {
  for (const std::string backend : {"serial", "omp", "opencl"}) {
    expect_wrong("-p fault=nan -b " + backend, R"(y\[7\] is nan, expected [01]\.[0-9]+)");
    expect_wrong("-p fault=infinity -b " + backend, R"(y\[7\] is inf, expected)");
    expect_wrong("-p fault=off -b " + backend, R"(y\[7\] is 2, expected)");
  }
}

TEST_F(Checking, SeesNanUnderFastMath) {
  expect_wrong("-b serial --cxxflags=-ffast-math -p fault=nan", R"(y\[7\] is nan)");
  expect_wrong("-b serial --cxxflags=-ffast-math -p fault=infinity", R"(y\[7\] is inf)");
}

TEST_F(Checking, SeesWhatWasNeverWrittenAtAnySize) {
  expect_wrong("-b serial -p fault=empty", "never written.*1000 of 1000");
  expect_wrong("-b opencl -p fault=empty", "never written.*1000 of 1000");
  expect_wrong("-b serial -p fault=short -p n=4321", R"(y\[4320\].*1 of 4321)");
}

TEST_F(Checking, SeesAChangedInput) {
  expect_wrong("-b serial -p fault=input", "changed the input x");
}

TEST_F(Checking, PassesALongFloatSumButNotZero) {
  const Json results = results_of("-b omp --filter ^long_sum", 1);
  EXPECT_EQ(results.at(0)["status"], "wrong");
  EXPECT_EQ(results.at(1)["verified"], true);
  EXPECT_GT(results.at(1)["tolerances"].at(0)["relative"], 0);
}

TEST_F(Checking, ACrashOrAHangCostsOneCase) {
  const Json results =
      results_of("-b serial --filter ^copy -p fault=crash,hang,none --timeout 3", 1);
  EXPECT_EQ(results.at(0)["status"], "failed");
  EXPECT_THAT(results.at(0)["message"].get<std::string>(), HasSubstr("crashed"));
  EXPECT_EQ(results.at(1)["status"], "timeout");
  EXPECT_EQ(results.at(2)["verified"], true);
}

TEST_F(Checking, SaysThatMemoryIsShortBeforeAllocating) {
  const Json result = results_of("-b serial --filter ^copy -p n=1024Gi", 1).at(0);
  EXPECT_EQ(result["params"]["n"], std::int64_t{1} << 40);
  EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("GB are available"));
}

TEST_F(Checking, WithoutAReferenceNothingIsClaimed) {
  EXPECT_TRUE(results_of("-b serial --filter ^removed", 0).at(0)["verified"].is_null());
}

TEST_F(Checking, ABatchShrinksBeforeItsValuesOverflow) {
  EXPECT_LE(results_of("-b serial --filter ^drifting", 0).at(0)["batch"], 12);
}

TEST_F(Checking, CallsThatWaitForACoreDoNotShowThatRepeatsAreHarmless) {
  const std::string source = shell_line({source_file("tests/benchmarks/crowded.cpp")});
  const Json result = json_of("paceline run " + source + " -b serial --budget 0.05")["results"][0];
  EXPECT_THAT(result["flags"].dump(), HasSubstr("fresh state"));
}

TEST_F(Checking, StallsDoNotHideThatRepeatsAreQuicker) {
  const auto expect_notes = [&](const std::string& cases, std::size_t count) {
    const Json results = spinning_results("scattered --budget 0.3 " + cases);
    ASSERT_EQ(results.size(), count);
    for (const Json& result : results) {
      EXPECT_THAT(result["flags"].dump(), HasSubstr("fresh state")) << result["params"];
    }
  };
  expect_notes("-p us=50,100,200,400,1100,1200", 6);
  expect_notes("-p us=11000 -p knows=input -p stalls=0 -p slow=odd,even", 2);
}

TEST_F(Checking, LateCachesAndWarmStartsAreNotInTheTime) {
  const auto expect_whole_times = [&](const std::string& cases, std::size_t count) {
    const Json results = spinning_results(fmt::format("{} --budget {}", cases, count));
    ASSERT_EQ(results.size(), count);
    for (const Json& result : results) {
      EXPECT_THAT(result["flags"].dump(), HasSubstr("fresh state")) << result["params"];
      EXPECT_GT(result["metrics"][0]["value"], 290e-6) << result["params"];
    }
  };
  expect_whole_times("remembering -p kind=keeps-all,warm-start -p x=drawn,short,ramp,step,ones",
                     10);
  expect_whole_times("remembering -p kind=keeps-all,in-a-row,first-come,by-chance -p sights=3,50",
                     8);
  expect_whole_times("known_blocks", 2);
  expect_whole_times("beside_a_list", 1);
}

TEST_F(Checking, ACacheThatFillsLateIsNoGainInAComparison) {
  const std::string source = shell_line({source_file("tests/benchmarks/scattered.cpp")});
  const Json cases = json_of("paceline ab " + source +
                             " -b serial --filter remembering -p kind=in-a-row"
                             " --base p.sights=1000000 --new p.sights=8")["cases"];
  ASSERT_EQ(cases.size(), 1);
  EXPECT_THAT(cases[0]["note"].get<std::string>(), HasSubstr("it has seen"));
  EXPECT_GT(cases[0]["new"], 290e-6);
}

TEST_F(Checking, LessWorkOnTheDeclaredValuesIsNoCache) {
  const Json result = spinning_results("symmetric").at(0);
  EXPECT_THAT(result["flags"].dump(), testing::Not(HasSubstr("it has seen")));
}

TEST_F(Checking, DamageOnGuessedValuesIsNotTheKernelsFault) {
  EXPECT_EQ(spinning_results("even_bins --budget 0.05").at(0)["status"], "ok");
}

TEST_F(Checking, PeriodicSlowCallsDoNotPassForQuickRepeats) {
  const Json results = spinning_results("periodic --budget 1.6");
  ASSERT_EQ(results.size(), 16);
  for (const Json& result : results) {
    const std::string flags = result["flags"].dump();
    EXPECT_THAT(flags, testing::Not(HasSubstr("the call before"))) << result["params"];
    EXPECT_THAT(flags, testing::Not(HasSubstr("it has seen"))) << result["params"];
  }
}

TEST_F(Checking, AShortKernelIsBatchedThoughItsRuntimesThreadsWaitForEachOther) {
  for (int run = 0; run < 3; ++run) {
    const Json result = results_of("-b opencl --filter ^copy", 0).at(0);
    EXPECT_THAT(result["flags"].dump(), testing::Not(HasSubstr("fresh state")));
  }
}

TEST_F(Checking, ALongSortGetsTheNoteWithoutMeetingItsOwnOutput) {
  folder.write("long.cpp", R"(#include <algorithm>
#include <cstdlib>
#include <paceline/paceline.hpp>
void in_place(paceline::Case& c) {
  const bool sorts = c.text("work") == "sort";
  auto kept = c.in_out<double>("kept", 8);
  auto y = c.in_out<float>("y", 200'000);
  const auto work = [&](auto values) {
    if (std::ranges::is_sorted(values)) std::abort();
    std::ranges::sort(values);
    if (!sorts) values.back() = values.front();
  };
  c.reference([&] { work(y.expected()); kept.expected(); });
  c.run([&] { work(std::span(y.data(), y.size())); });
}
PACELINE_BENCHMARK(in_place).param("work", {"sort", "change"});)");
  const Json results = json_of("paceline run long.cpp -b serial --budget 0.1")["results"];
  EXPECT_THAT(results.at(0)["flags"].dump(), HasSubstr("fresh state"));
  EXPECT_THAT(results.at(1)["flags"].dump(), testing::Not(HasSubstr("reorders")));
}

TEST_F(Checking, AColdCacheIsNeverBatched) {
  const Json result = results_of("-b serial --filter ^copy --cache cold", 0).at(0);
  EXPECT_EQ(result["params"]["cache"], "cold");
  EXPECT_EQ(result["batch"], 1);
}

TEST_F(Checking, TransfersAreMetricsOfTheirOwn) {
  const Json metrics = results_of("-b opencl --filter ^copy", 0).at(0)["metrics"];
  Strings names;
  for (const Json& metric : metrics) names.push_back(metric["name"]);
  EXPECT_THAT(names, testing::ElementsAre("time", "upload", "download"));
}

TEST_F(Checking, AnOffloadThatRunsOnTheHostIsNoResult) {
  const Json result = results_of(
                          "--filter ^copy -b omp-target --cxx clang++-19 "
                          "--env OMP_TARGET_OFFLOAD=disabled",
                          1)
                          .at(0);
  EXPECT_EQ(result["status"], "failed");
  EXPECT_EQ(result["device"], "");
}

TEST_F(Checking, CudaWorkNeverEscapesTheClock) {
  if (!fs::exists("/dev/nvidiactl")) GTEST_SKIP() << "needs an NVIDIA GPU";
  const std::string streams = shell_line({source_file("tests/benchmarks/streams.cu")});
  const Json run = json_of("paceline run " + streams, 1);
  for (const Json& result : run["results"]) {
    const std::string how = result["params"]["how"];
    if (how == "rejected") {
      EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("CUDA: invalid"));
      continue;
    }
    EXPECT_GE(result["metrics"].at(0)["value"], 0.99e-9 * result["params"]["wait"].get<double>());
    EXPECT_EQ(result["flags"].size(), how == "impossible_rate" ? 1 : 0) << how;
  }
}

}  // namespace
}  // namespace paceline::test

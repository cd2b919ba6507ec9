// The ported suites and `apps`: every benchmark verifies, and its check catches every spoiling.
#include <fmt/format.h>

#include <set>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

struct SuiteOnBackend {
  const char* name;
  const char* arguments;
  std::size_t benchmarks;
};

class PortedSuites : public CommandTest, public testing::WithParamInterface<SuiteOnBackend> {};

TEST_P(PortedSuites, VerifyAndPassTheAudit) {
  for (const std::string size : {"mini", "small"}) {
    const Json run =
        json_of("paceline run --once --audit --size " + size + " " + GetParam().arguments);
    std::set<std::string> benchmarks;
    for (const Json& result : run["results"]) {
      benchmarks.insert(result["benchmark"].get<std::string>());
      EXPECT_EQ(result["verified"], true) << result;
      EXPECT_GE(result.value("spoilings", 0), 3) << result;
    }
    EXPECT_EQ(benchmarks.size(), GetParam().benchmarks);
  }
}

#define OTHER_SUITES "rodinia mgbench ompspec apps"

// With Android's C++ library, too.
#define ON_CLANGS_DEVICE " -b omp-target --cxx clang++-19 --cxxflags=-stdlib=libc++"

INSTANTIATE_TEST_SUITE_P(
    Each, PortedSuites,
    testing::Values(SuiteOnBackend{"PolybenchSerial", "polybench -b serial:portable", 32},
                    SuiteOnBackend{"PolybenchOmp", "polybench -b omp:portable --threads 3", 32},
                    SuiteOnBackend{"PolybenchOpenCl", "polybench -b opencl", 32},
                    SuiteOnBackend{"PolybenchOffload", "polybench" ON_CLANGS_DEVICE, 32},
                    SuiteOnBackend{"ParboilSerial", "parboil -b serial", 11},
                    SuiteOnBackend{"ParboilOmp", "parboil -b omp --threads 3", 11},
                    SuiteOnBackend{"ParboilOpenCl", "parboil -b opencl", 11},
                    SuiteOnBackend{"ParboilOffload", "parboil" ON_CLANGS_DEVICE, 11},
                    SuiteOnBackend{"OthersSerial", OTHER_SUITES " -b serial", 26},
                    SuiteOnBackend{"OthersOmp", OTHER_SUITES " -b omp --threads 3", 26},
                    SuiteOnBackend{"OthersOpenCl", OTHER_SUITES " -b opencl", 26},
                    SuiteOnBackend{"OthersOffload", OTHER_SUITES ON_CLANGS_DEVICE, 26}),
    [](const auto& info) { return info.param.name; });

class PortedSizes : public CommandTest {};

TEST_F(PortedSizes, SmallAndOddOnesVerify) {
  for (const Json run = json_of(
           "paceline run --once polybench -b serial:portable -p n=4,5,33 -p m=3 --size mini");
       const Json& result : run["results"]) {
    EXPECT_EQ(result["verified"], true) << result;
  }
}

TEST_F(PortedSizes, AProductBelowItsThresholdIsLabelledWithTheHost) {
  const Json results = json_of(
      "paceline run ompspec/target-data-6c -b opencl -p type=f32 -p n=4096,4097 --budget 0.1")
      ["results"];
  ASSERT_EQ(results.size(), 2U);
  EXPECT_THAT(results[0].value("device", ""), testing::EndsWith(", 1 thread"));
  EXPECT_EQ(results[0]["metrics"].size(), 1U);
  EXPECT_THAT(results[1].value("device", ""), HasSubstr("PU, "));
  EXPECT_EQ(results[1]["metrics"].size(), 4U);
}

// With few outputs, only planted inputs show that work at the edges was left out.
TEST_F(PortedSizes, AKernelThatStopsShortIsWrong) {
  output_of("cp -r " + shell_line({source_file("suites")}) + " copied");
  const std::map<std::string, std::string> faults{
      {"mgbench/search-vector", "s,(n + lanes - 1) / lanes),(n - 1) / lanes),"},
      {"mgbench/str-matching", "s/n - length + 1, count/n - length, count/"},
      {"apps/pyramid", "s/other < 27/other < 26/"}};
  for (const auto& [name, edit] : faults) {
    const Json run = json_of(fmt::format("sed -i '{0}' copied/{1}.cpp && paceline run "
                                         "copied/{1}.cpp -b serial --size small --once",
                                         edit, name),
                             1);
    EXPECT_EQ(run["results"][0]["status"], "wrong") << name;
  }
}

TEST_F(PortedSizes, OneWithoutInnerPointsIsRefused) {
  EXPECT_THAT(output_of("paceline run --once polybench/jacobi-2d -b serial -p n=2", 2),
              HasSubstr("n=2 is too small; it must be at least 3"));
}

}  // namespace
}  // namespace paceline::test

// PolyBench and Parboil: every benchmark verifies, and its check catches every spoiling.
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

INSTANTIATE_TEST_SUITE_P(
    Each, PortedSuites,
    testing::Values(SuiteOnBackend{"PolybenchSerial", "polybench -b serial:portable", 32},
                    SuiteOnBackend{"PolybenchOmp", "polybench -b omp:portable --threads 3", 32},
                    SuiteOnBackend{"PolybenchOpenCl", "polybench -b opencl", 32},
                    SuiteOnBackend{"PolybenchOffload", "polybench -b omp-target --cxx clang++-19",
                                   32},
                    SuiteOnBackend{"ParboilSerial", "parboil -b serial", 11},
                    SuiteOnBackend{"ParboilOmp", "parboil -b omp --threads 3", 11},
                    SuiteOnBackend{"ParboilOpenCl", "parboil -b opencl", 11},
                    SuiteOnBackend{"ParboilOffload", "parboil -b omp-target --cxx clang++-19", 11}),
    [](const auto& info) { return info.param.name; });

class PortedSizes : public CommandTest {};

TEST_F(PortedSizes, SmallAndOddOnesVerify) {
  for (const Json run = json_of(
           "paceline run --once polybench -b serial:portable -p n=4,5,33 -p m=3 --size mini");
       const Json& result : run["results"]) {
    EXPECT_EQ(result["verified"], true) << result;
  }
}

TEST_F(PortedSizes, OneWithoutInnerPointsIsRefused) {
  EXPECT_THAT(output_of("paceline run --once polybench/jacobi-2d -b serial -p n=2", 2),
              HasSubstr("n=2 is too small; it must be at least 3"));
}

}  // namespace
}  // namespace paceline::test

#include "elsewhere/testbed.hpp"

namespace paceline::test {
namespace {

using Arm = Testbed;

TEST_F(Arm, WorkerHarnessAndSuitesVerifyUnderEmulationWithTheirNeonVariants) {
  write_file(folder.path() / "arm.cmake", read_file(source_file("examples/aarch64.cmake")) +
                                              fmt::format("set(CMAKE_CXX_FLAGS_INIT -B{})\n",
                                                          (testbed_folder() / "arm64").string()));
  const Json run =
      json_of("paceline run stream reduction --toolchain arm.cmake -b serial,omp -p n=1000 --once");
  EXPECT_EQ(run["machines"]["local"]["architecture"], "aarch64");
  std::size_t tuned = 0;
  for (const Json& result : run["results"]) {
    EXPECT_EQ(result["verified"], true) << result;
    EXPECT_THAT(result["flags"].dump(), HasSubstr("emulator"));
    tuned += result["variant"] == "tuned" ? 1 : 0;
  }
  EXPECT_GT(tuned, 10);
}

TEST_F(Arm, NeedsAnEmulatorOnAnotherArchitecture) {
  write_file(folder.path() / "arm.cmake",
             "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)\n");
  EXPECT_THAT(refusal_of("paceline run stream --toolchain arm.cmake"),
              HasSubstr("CMAKE_CROSSCOMPILING_EMULATOR"));
}

}  // namespace
}  // namespace paceline::test

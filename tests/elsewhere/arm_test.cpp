#include "elsewhere/testbed.hpp"

namespace paceline::test {
namespace {

class Arm : public Testbed {
 protected:
  void write_toolchain_file() const {
    write_file(folder.path() / "arm.cmake", read_file(source_file("examples/aarch64.cmake")) +
                                                fmt::format("set(CMAKE_CXX_FLAGS_INIT -B{})\n",
                                                            (testbed_folder() / "arm64").string()));
  }
};

TEST_F(Arm, WorkerHarnessAndSuitesVerifyUnderEmulationWithTheirNeonVariants) {
  write_toolchain_file();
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

TEST_F(Arm, AManifestsPatternsMeanTheSameAsHere) {
  write_toolchain_file();
  write_file(folder.path() / "CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.25)\nproject(nothing NONE)\n");
  write_file(folder.path() / "paceline.toml", R"toml(
[suite.s]
cmake = true
[[suite.s.benchmark]]
name = "whole"
run = ["printf", '\377 %0300000d TOOK 50 ms\nok\n']
metrics = [{ name = "time", pattern = '(?i)took ([0-9.]+) ms', unit = "ms" }]
check.pattern = '^ok$'
[[suite.s.benchmark]]
name = "part"
run = "echo 1,250.5 ms"
metrics = [{ name = "time", pattern = '([0-9.]+) ms', unit = "ms" }]
[[suite.s.benchmark]]
name = "wrong"
run = "echo bad"
check.pattern = '(.*)*x$'
)toml");
  const Json results = json_of("paceline run --toolchain arm.cmake --once", 1)["results"];
  EXPECT_EQ(results.at(0)["metrics"].at(0)["value"], 0.05);
  EXPECT_EQ(results.at(0)["verified"], true);
  EXPECT_THAT(results.at(1)["message"].get<std::string>(), HasSubstr("part of \"1,250.5\""));
  EXPECT_EQ(results.at(2)["status"], "wrong");
}

TEST_F(Arm, NeedsAnEmulatorOnAnotherArchitecture) {
  write_file(folder.path() / "arm.cmake",
             "set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)\n");
  EXPECT_THAT(refusal_of("paceline run stream --toolchain arm.cmake"),
              HasSubstr("CMAKE_CROSSCOMPILING_EMULATOR"));
}

}  // namespace
}  // namespace paceline::test

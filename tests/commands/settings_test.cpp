// A setting reaches the code, or is refused.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class BuildSetting : public CommandTest {
 protected:
  // The program prints a number: N, plus 10 if it is optimised.
  BuildSetting() {
    folder.write("p.c", R"(#include <stdio.h>
#ifndef N
#define N 1
#endif
int main(void) {
  int number = N;
#ifdef __OPTIMIZE__
  number += 10;
#endif
  printf("is %d\n", number);
})");
  }

  void write_manifest(const std::string& build, const std::string& program) const {
    folder.write("paceline.toml",
                 "[suite.s]\n" + build + "\n[[suite.s.benchmark]]\nrun = [\"" + program + R"("]
name = "p"
metrics = [{ name = "n", pattern = 'is ([0-9]+)', unit = "things", better = "lower" }])");
  }

  void use_cmake(const std::string& first = "") const {
    folder.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n" + first +
                                       "\nproject(p C)\nadd_executable(p p.c)\n"
                                       "target_compile_options(p PRIVATE -Werror)\n");
    write_manifest("cmake = true", "{build}/p");
  }

  double number(const std::string& options) const {
    return json_of("paceline run --once " + options)["results"][0]["metrics"][0]["value"];
  }

  void expect_c_gets_the_settings() const {
    EXPECT_EQ(number("--cxxflags '-O0 -std=c++20 -fno-rtti -DN=2'"), 2);
    EXPECT_EQ(number("--cflags -DN=3 --link -lm --cc gcc"), 13);
    folder.script("my-clang++", "exec c++ \"$@\"");
    folder.script("my-clang", "exec cc -DN=5 \"$@\"");
    EXPECT_EQ(number("--cxx ./my-clang++"), 15);
    folder.script("odd", "exec c++ \"$@\"");
    EXPECT_THAT(output_of("paceline run --once --cxx ./odd", 1), HasSubstr("--cc"));
  }
};

TEST_F(BuildSetting, ReachesTheCFilesOfACMakeProject) {
  use_cmake();
  expect_c_gets_the_settings();
}

TEST_F(BuildSetting, ReachesAMakefileThatSetsItsOwn) {
  folder.write("Makefile", "CC = gcc\nCFLAGS = -O2 -Werror\np: p.c\n\t$(CC) $(CFLAGS) p.c -o p\n");
  write_manifest("build = [[\"make\"]]", "./p");
  expect_c_gets_the_settings();
}

TEST_F(BuildSetting, ThatNoCompilerSeesIsRefused) {
  write_manifest(R"(build = [["/usr/bin/cc", "p.c", "-o", "p"]])", "./p");
  EXPECT_THAT(refusal_of("paceline run --cxxflags -O2"), HasSubstr("`cxxflags` has no effect"));
  use_cmake("set(CMAKE_C_COMPILER gcc)");
  folder.script("other", "exec gcc \"$@\"");
  EXPECT_THAT(output_of("paceline run --cc ./other", 1), HasSubstr("sets CMAKE_C_COMPILER"));
  for (const char* setting : {"cxx=c++", "cflags=-O1", "threads=2", "device=1", "entry=main"}) {
    EXPECT_THAT(refusal_of(std::string("paceline ab true --new ") + setting),
                HasSubstr("has no effect on true"));
  }
}

TEST_F(BuildSetting, FlagsOfASideAddUpAndOtherValuesDoNotRepeat) {
  use_cmake();
  const Json both =
      json_of("paceline ab --base cxxflags=-O0 --base cxxflags=-DN=2 --new cflags=-DN=3");
  EXPECT_EQ(both["cases"][0]["base"], 2);
  EXPECT_EQ(both["cases"][0]["new"], 13);
  EXPECT_EQ(both["warnings"], Json::array());
  EXPECT_THAT(refusal_of("paceline ab --base cxx=g++ --base cxx=c++"),
              HasSubstr("--base has cxx twice"));
}

TEST_F(BuildSetting, IdenticalProgramsAreSaidFirst) {
  use_cmake();
  EXPECT_THAT(
      json_of("paceline ab --new 'cxxflags=-DUNUSED -g'")["warnings"].at(0).get<std::string>(),
      HasSubstr("byte-identical programs for every case"));
}

TEST_F(BuildSetting, ALinkedCFileIsCompiledAsCAndFollowed) {
  folder.write("b.cpp", R"(#include <benchmark/benchmark.h>
extern "C" int cost();
static void timed(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(cost());
}
BENCHMARK(timed)->UseManualTime()->Iterations(1);)");
  folder.write("cost.c", "int cost(void) { int new = N; return new; }\n");
  EXPECT_EQ(number("b.cpp --link cost.c --cflags -DN=3"), 3);
  folder.write("cost.c", "int cost(void) { return N + 1; }\n");
  EXPECT_EQ(number("b.cpp --link cost.c --cflags -DN=3"), 4);
}

TEST_F(BuildSetting, AnotherGpuGetsAnotherBuild) {
  use_cmake();
  fs::create_directory(outside.path() / "tools");
  outside.script("tools/nvcc", "echo release V12");
  outside.script("tools/nvidia-smi",
                 "[ \"$*\" = '--query-gpu=compute_cap --format=csv,noheader' ] && echo $KIND");
  const auto built_for = [&](const std::string& kind) {
    return output_of("KIND=" + kind + " PATH=" + shell_line({outside.path() / "tools"}) +
                     ":$PATH paceline build");
  };
  const std::string first = built_for("8.0");
  EXPECT_NE(built_for("9.0"), first);
  EXPECT_EQ(built_for("8.0"), first);
}

TEST_F(BuildSetting, AResultNamesTheThreadsThatItUsed) {
  const Json results =
      json_of("paceline run stream/triad -b omp:tuned -p type=f32 -p n=1Ki,64Ki --threads 2 --once")
          ["results"];
  EXPECT_THAT(results.at(0).value("device", ""), testing::EndsWith(", 1 thread"));
  EXPECT_THAT(results.at(1).value("device", ""), testing::EndsWith(", 2 threads"));
}

}  // namespace
}  // namespace paceline::test

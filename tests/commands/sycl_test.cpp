// The sycl back end with the real compiler, whose root is in PACELINE_TEST_SYCL, and its options.
#include <set>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class SyclOptions : public CommandTest {};

TEST_F(SyclOptions, AFolderWithoutACompilerIsRefused) {
  EXPECT_THAT(refusal_of("paceline run stream/copy -b sycl --sycl ."),
              HasSubstr("--sycl .: there is no bin/icpx or bin/clang++"));
}

TEST_F(SyclOptions, AFolderWithoutTheAdapterIsRefused) {
  EXPECT_THAT(refusal_of("paceline run overhead --ur ."),
              testing::AllOf(HasSubstr("no adapter level_zero"), HasSubstr("install prefix")));
  output_of("mkdir -p ur/lib64 && touch ur/lib64/libur_adapter_opencl.so.0");
  EXPECT_THAT(refusal_of("paceline run overhead --ur ur --adapter cuda"),
              testing::AllOf(HasSubstr("no adapter cuda"), HasSubstr("--adapter can be opencl")));
}

TEST_F(SyclOptions, TheAdapterIsFoundInTheOneBuildOfASourceFolder) {
  folder.write("ur/CMakeLists.txt", "");
  folder.script("program", "echo $UR_ADAPTERS_FORCE_LOAD > seen");
  const std::string run = "paceline run ./program --once --ur ur";
  EXPECT_THAT(refusal_of(run), HasSubstr("build Unified Runtime there first"));

  const fs::path adapter = folder.write("ur/out/build/fast/lib/libur_adapter_level_zero.so", "");
  folder.write("ur/build-cuda/lib/libur_adapter_cuda.so", "");
  output_of(run);
  EXPECT_EQ(read_file(folder.path() / "seen"), adapter.string() + "\n");

  folder.write("ur/debug/lib/libur_adapter_level_zero.so", "");
  EXPECT_THAT(refusal_of(run),
              testing::ContainsRegex("several builds .*/ur/debug, .*/ur/out/build/fast"));
  output_of(run + "/debug");
}

TEST_F(SyclOptions, OtherProgramsRunUnderTheCompilerAndTheAdapter) {
  output_of(
      "mkdir -p sycl/bin ur/lib && ln -s /bin/true sycl/bin/icpx && "
      "touch ur/lib/libur_adapter_level_zero.so && "
      "printf '#!/bin/sh\\nenv > seen\\n' > program && chmod +x program");
  output_of("paceline run ./program --once --sycl sycl --ur ur");
  const std::string root = fs::canonical(folder.path());
  const std::string seen = "\n" + read_file(folder.path() / "seen");
  EXPECT_THAT(seen, HasSubstr("\nPATH=" + root + "/sycl/bin:"));
  EXPECT_THAT(seen, HasSubstr("\nLD_LIBRARY_PATH=" + root + "/sycl/lib"));
  EXPECT_THAT(seen, HasSubstr("\nUR_ADAPTERS_FORCE_LOAD=" + root +
                              "/ur/lib/libur_adapter_level_zero.so\n"));
}

TEST_F(SyclOptions, WithoutACompilerTheBackEndFailsAndSaysHowToGetOne) {
  if (find_program("icpx")) GTEST_SKIP() << "icpx is on the PATH";
  const Json result = json_of("paceline run stream/copy --size mini -b sycl", 1)["results"][0];
  EXPECT_EQ(result["status"], "failed");
  EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("--sycl"));
}

class Sycl : public CommandTest {
 protected:
  void SetUp() override {
    const char* root = std::getenv("PACELINE_TEST_SYCL");
    if (root == nullptr || *root == 0) {
      GTEST_SKIP() << "PACELINE_TEST_SYCL names no SYCL compiler; scripts/get-sycl installs one";
    }
    sycl = root;
  }

  std::string with_sycl(const std::string& line) const {
    return line + " " + shell_line({"--sycl", sycl});
  }

  fs::path sycl;
};

TEST_F(Sycl, ASampleOfPolybenchAndParboilVerifies) {
  const Json run = json_of(with_sycl(
      "paceline run -b sycl --once --audit --size mini polybench/durbin polybench/seidel-2d "
      "parboil/bfs parboil/lbm parboil/mri-gridding"));
  EXPECT_EQ(run["results"].size(), 8U);
  for (const Json& result : run["results"]) EXPECT_EQ(result["verified"], true) << result;
}

TEST_F(Sycl, EveryPartOfTheKernelLanguageVerifies) {
  const std::string source = shell_line({source_file("tests/benchmarks/features.cpp")});
  const Json run = json_of(with_sycl("paceline run -b sycl --once " + source));
  EXPECT_EQ(run["results"].size(), 15U);
  for (const Json& result : run["results"]) {
    EXPECT_EQ(result["verified"], true) << result;
    EXPECT_EQ(result["backend"], "sycl");
    EXPECT_NE(result["device"], "");
  }
  EXPECT_THAT(run["toolchain"].value("sycl", ""), HasSubstr((sycl / "bin").string()));
}

TEST_F(Sycl, EveryElementTypeVerifies) {
  const std::string source = shell_line({source_file("tests/benchmarks/element_types.cpp")});
  const Json run = json_of(with_sycl("paceline run -b sycl --once " + source));
  EXPECT_EQ(run["results"].size(), 16U);
  for (const Json& result : run["results"]) EXPECT_EQ(result["verified"], true) << result;
}

TEST_F(Sycl, CopiesAreVerifiedOnSyclAndOnUnifiedRuntime) {
  const Json run =
      json_of(with_sycl("paceline run overhead/copy -b sycl --adapter opencl --budget 0.2"));
  EXPECT_EQ(run["results"].size(), 12U);
  for (const Json& result : run["results"]) EXPECT_EQ(result["verified"], true) << result;
  EXPECT_EQ(run["results"].back()["variant"], "ur");
  EXPECT_THAT(run["toolchain"].value("ur_adapter", ""), HasSubstr("libur_adapter_opencl.so"));
}

TEST_F(Sycl, TheRunnersTestPresetRunsAndChecksBothBuiltInSuites) {
  const Json results =
      json_of(with_sycl("paceline ur \"$PACELINE_WORKDIR\" --preset Test"))["results"];
  std::set<std::string> verified;
  for (const Json& result : results) {
    if (result["verified"] == true) verified.insert(result["benchmark"].get<std::string>());
    if (result["status"] == "ok") continue;
    EXPECT_EQ(result["message"], "the device has no graphs") << result;
  }
  EXPECT_EQ(verified.size(), 13U);  // all but the two with empty kernels
}

TEST_F(Sycl, UnifiedRuntimeIsAlsoCalledInItsCurrentForm) {
  const std::string headers =
      shell_line({"--cxxflags=-I" + source_file("tests/support/current-ur").string()});
  const Json results = json_of(with_sycl(
      "paceline run overhead/threaded -b sycl:ur -p host_threads=2 --once " + headers))["results"];
  EXPECT_EQ(results.size(), 2U);
  for (const Json& result : results) EXPECT_EQ(result["verified"], true) << result;
}

TEST_F(Sycl, KernelsAreSubmittedOnSyclAndOnUnifiedRuntime) {
  const Json results =
      json_of(with_sycl("paceline run overhead/submit -b sycl --budget 0.2"))["results"];
  EXPECT_EQ(results.size(), 4U);
  for (const Json& result : results) EXPECT_EQ(result["status"], "ok") << result;
}

TEST_F(Sycl, AnAdapterThatDoesNotLoadIsNotReplacedByAnother) {
  output_of("mkdir -p ur/lib && echo text > ur/lib/libur_adapter_opencl.so");
  const Json result = json_of(
      with_sycl("paceline run overhead/submit -b sycl --ur ur --adapter opencl"), 1)["results"][0];
  EXPECT_EQ(result["status"], "failed");
  EXPECT_THAT(result["message"].get<std::string>(), HasSubstr("ur/lib/libur_adapter_opencl.so"));
}

TEST_F(Sycl, AbComparesTheAdaptersOfTwoPrefixes) {
  const std::string adapter = shell_line({sycl / "lib/libur_adapter_opencl.so"});
  output_of("mkdir -p old/lib new/lib64 && for to in old/lib new/lib64; do ln -s " + adapter +
            " $to; done");
  const Json cases = json_of(
      with_sycl("paceline ab overhead/submit -b sycl:ur -p order=in --adapter opencl --budget 1 "
                "--base ur=old --new ur=new"))["cases"];
  ASSERT_EQ(cases.size(), 1U);
  EXPECT_NE(cases[0]["verdict"], "failed");
  EXPECT_GT(cases[0]["rounds"], 0);
}

}  // namespace
}  // namespace paceline::test

// The built-in suites and the examples, on every back end that needs no GPU.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class BuiltInSuites : public CommandTest {
 protected:
  void expect_verified(const std::string& arguments, int cases) const {
    const Json results = json_of("paceline run --once " + arguments)["results"];
    EXPECT_EQ(std::ssize(results), cases) << arguments;
    for (const Json& result : results) EXPECT_EQ(result["verified"], true) << result;
  }

  static std::string word_for(const std::string& name) { return shell_line({source_file(name)}); }
};

// The sizes fit no vector or tile. The larger ones are shared among threads and pass the blocks.
TEST_F(BuiltInSuites, StreamVerifies) {
  expect_verified("stream -b serial,omp,opencl -p n=1,100003", 4 * (6 * 5 + 4));
}

TEST_F(BuiltInSuites, StreamVerifiesPastTheLastCache) {
  expect_verified("stream/triad/n=30000001/type=f64@omp:tuned --threads 3", 1);
}

TEST_F(BuiltInSuites, MatrixProductsVerify) {
  expect_verified("polybench/gemm polybench/2mm -b serial,omp,opencl --size mini", 2 * 2 * 7);
  expect_verified("polybench/gemm polybench/2mm -b serial:tuned,omp:tuned -p n=1,67,541", 24);
}

TEST_F(BuiltInSuites, TunedKernelsVerifyAtSizesThatFitNoTile) {
  const std::string tuned = " -b serial:tuned,omp:tuned --threads 3";
  expect_verified("polybench/3mm -p n=1,67" + tuned, 2 * 4);
  expect_verified("parboil/sgemm -p m=1,67 -p n=7,301 -p k=523" + tuned, 4 * 2);
  expect_verified("polybench/atax polybench/bicg -p m=1,23 -p n=3,131" + tuned, 8 * 4);
  expect_verified("polybench/mvt -p n=1,131" + tuned, 2 * 4);
  expect_verified("polybench/jacobi-2d -p n=3,41 -p tsteps=2" + tuned, 2 * 4);
  expect_verified("parboil/spmv -p n=2,70001" + tuned, 2 * 4);
}

TEST_F(BuiltInSuites, OpenBlasProductsVerify) {
  const std::string vendor = " -b serial:vendor,omp:vendor --threads 3";
  expect_verified("polybench/gemm -p n=1,301" + vendor, 2 * 4);
  expect_verified("parboil/sgemm -p m=67 -p n=301 -p k=523" + vendor, 2);
}

TEST_F(BuiltInSuites, DismissedThreadsStayAwayForOneCase) {
  const std::string run = "paceline run " + word_for("tests/benchmarks/own_threads.cpp");
  for (const char* cache : {"warm", "cold"}) {
    const Json results =
        json_of(run + " -b omp --threads 3 --cxx g++ --budget 0.3 --cache " + cache)["results"];
    EXPECT_EQ(results.size(), 3);
    for (const Json& result : results) EXPECT_EQ(result["status"], "ok") << result;
  }
  EXPECT_THAT(output_of("! " + run + " -b omp -p team=mixed --once"),
              HasSubstr("launches a kernel that needs them"));
}

TEST_F(BuiltInSuites, TheTunedStencilVerifiesPastTheLastCache) {
  expect_verified("polybench/jacobi-2d/n=5001/tsteps=1/type=f64@omp:tuned --threads 3", 1);
}

TEST_F(BuiltInSuites, ReductionsVerifyExactly) {
  expect_verified("reduction -b serial:portable", 24);
  expect_verified("reduction -b serial:tuned --size large", 3 * 2 * 18);
  expect_verified("reduction -b omp -p n=13", 3 * 2 * 2);
  for (const Json run = json_of("paceline show last"); const Json& result : run["results"]) {
    EXPECT_EQ(result["tolerances"].at(0)["relative"], 0);
  }
}

TEST_F(BuiltInSuites, TheKernelLanguageWorksOnEachBackEnd) {
  const std::string features = word_for("tests/benchmarks/features.cpp");
  expect_verified(features + " -b serial,omp,opencl", 3 * 15);
  expect_verified(features + " -b omp-target --cxx clang++-19", 15);
}

TEST_F(BuiltInSuites, TheExamplesVerify) {
  expect_verified(word_for("examples/saxpy.cpp") + " -b serial,omp,opencl", 12);
  expect_verified(word_for("examples/existing_function.cpp"), 2);
}

TEST_F(BuiltInSuites, OneParameterSetsEveryDimension) {
  EXPECT_EQ(output_of("paceline list --cases polybench/2mm -p n=5 -p type=f32 -b omp:tuned"),
            "polybench/2mm/ni=5/nj=5/nk=5/nl=5/type=f32@omp:tuned\n");
}

TEST_F(BuiltInSuites, ListingNeedsNoCompilerAndNoWorkdir) {
  EXPECT_THAT(output_of("paceline list STREAM --cxx none --workdir new"), HasSubstr("stream/dot"));
  EXPECT_FALSE(fs::exists(folder.path() / "new"));
}

TEST_F(BuiltInSuites, FloatReductionsAreVectorisedByBothCompilers) {
  for (const std::string compiler : {"g++", "clang++-19"}) {
    for (std::string form : {"constant", "loaded", "outer-carried"}) {
      const std::string built =
          output_of(fmt::format("paceline build reduction/{}@serial --cxx {}", form, compiler));
      std::ranges::replace(form, '-', '_');
      const std::string code = output_of(fmt::format(
          "objdump -d -C --no-show-raw-insn {} | awk '/^[0-9a-f]+ <float sum_{}<float>/,/^$/'",
          trim(built.substr(built.find(' '))), form));
      const char* packed_add = R"(addps|fadd[[:space:]]+(v[0-9]+\.4s|z[0-9]+\.s))";
      EXPECT_THAT(code, testing::ContainsRegex(packed_add)) << compiler << " " << form;
    }
  }
}

}  // namespace
}  // namespace paceline::test

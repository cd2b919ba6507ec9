// Compilers as other systems have them: Ubuntu's hardened g++, Android's libc++, a g++ too new for
// nvcc. Also the GPU that they build for, the libraries that they find, and what they print.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class UsersToolchains : public CommandTest {
 protected:
  // On the PATH of the line that it starts.
  std::string with_tool(const std::string& name, const std::string& script) const {
    outside.script("tools/" + name, script);
    return "PATH=" + shell_line({outside.path() / "tools"}) + ":$PATH ";
  }
};

TEST_F(UsersToolchains, UbuntusHardeningDoesNotReachTheOffloadCompiler) {
  if (shell("test -x \"$(g++ -print-prog-name=accel/nvptx-none/mkoffload)\"").exit.code != 0)
    GTEST_SKIP() << "needs gcc-offload-nvptx";
  const std::string hardened = with_tool("hardened-g++",
                                         "exec g++ -fcf-protection -fstack-protector-strong "
                                         "-fstack-clash-protection -D_FORTIFY_SOURCE=3 \"$@\"");
  output_of(hardened +
            "paceline build apps/password -b omp-target --cxx hardened-g++ --workdir own");
}

// The ported suites are run with it, in ported_suites_test.cpp.
TEST_F(UsersToolchains, TheOtherSuitesCompileAgainstLibcxx) {
  output_of(
      "paceline build stream/dot stream/triad reduction/loaded probe transfer overhead -b "
      "serial:portable,opencl --cxx clang++-19 --cxxflags=-stdlib=libc++");
}

// nvcc refuses a host compiler by the version that its macros give.
TEST_F(UsersToolchains, NvccGetsAHostCompilerThatItAcceptsUnlessOneIsNamed) {
  if (!find_program("nvcc")) GTEST_SKIP() << "needs nvcc";
  const std::string too_new =
      with_tool("g++", fmt::format(R"([ "$1" != --version ] || {{ echo 'g++ 99'; exit; }}
exec {} -U__GNUC__ -D__GNUC__=99 "$@")",
                                   shell_line({find_program("g++").value()})));
  const std::string build = "paceline build stream/copy -b cuda:portable --workdir own";
  const Finished named = shell(too_new + build + " --cxx g++");
  EXPECT_EQ(named.exit.code, 1);
  EXPECT_THAT(named.errors, HasSubstr("does not accept g++ 99; give --cxx an older g++"));
  output_of(too_new + "CXX=g++ " + build);
}

TEST_F(UsersToolchains, LibgompsRegionsCoverEveryPointAndMapNoVariable) {
  const fs::path backend = source_file("harness/backends/omp-target");
  output_of(shell_line({"g++", "-std=c++20", "-O1", "-fopenmp", "-foffload=disable",
                        "-Wl,--wrap=GOMP_target_ext", "-I", backend, "-I",
                        source_file("harness/include"), backend / "libgomp_regions.cpp",
                        source_file("tests/benchmarks/offload_regions.cpp")}));
  EXPECT_EQ(output_of("OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive ./a.out"),
            "0 wrong, 0 variables\n");
}

TEST_F(UsersToolchains, HopperGetsItsOwnInstructionsUnlessTheUserNamesATarget) {
  if (!find_program("nvcc")) GTEST_SKIP() << "needs nvcc";
  folder.write("fence.cu", R"(#include <paceline/paceline.hpp>
__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }
void fence(paceline::Case& c) { c.run([&] { k<<<1, 128, 0, c.stream()>>>(); }); }
PACELINE_BENCHMARK(fence);)");
  const std::string build = with_tool("nvidia-smi", "echo 9.0") + "paceline build fence.cu -b cuda";
  output_of(build);
  const Finished named = shell(build + " --cudaflags -arch=sm_80");
  EXPECT_EQ(named.exit.code, 1);
  EXPECT_THAT(named.errors, HasSubstr("'wgmma.fence' not supported on .target 'sm_80'"));
}

TEST_F(UsersToolchains, AVendorVariantFindsEigen) {
  if (!fs::exists("/usr/include/eigen3")) GTEST_SKIP() << "needs libeigen3-dev";
  fs::copy(source_file("examples/saxpy.cpp"), folder.path());
  folder.write("saxpy.cpu.vendor.cpp", R"(#include <Eigen/Core>
#include <paceline/variant.hpp>
void by_eigen(long n, float a, const float* x, float* y) {
  Eigen::VectorXf::Map(y, n) += a * Eigen::VectorXf::Map(x, n);
}
PACELINE_REPLACE(Saxpy, by_eigen);)");
  const Json run = json_of("paceline run saxpy.cpp -b serial:vendor -p n=99 -p type=f32 --once");
  EXPECT_EQ(run["results"][0]["verified"], true);
}

TEST_F(UsersToolchains, RemarksThatWereAskedForAreShownOnceForEachSideAndAgainWithoutABuild) {
  fs::copy(source_file("examples/saxpy.cpp"), folder.path());
  const std::string flags = " saxpy.cpp -b serial --cxx g++ --cxxflags -fopt-info-vec";
  for (const std::string command : {"paceline build", "paceline run --once --format json"}) {
    const Finished finished = shell(command + flags);
    EXPECT_THAT(finished.errors, testing::ContainsRegex("saxpy.cpp:.*loop vectorized")) << command;
    EXPECT_THAT(finished.errors, Not(HasSubstr("harness/core")));
    EXPECT_THAT(finished.output, Not(HasSubstr("vectorized")));
  }
  const std::string errors =
      shell("paceline ab -p n=99 -p type=f32 --budget 1 --new cxxflags=-DNEW" + flags).errors;
  EXPECT_THAT(errors, HasSubstr("with -fopt-info-vec:\n"));
  EXPECT_THAT(errors, HasSubstr("with -fopt-info-vec -DNEW:\n"));
}

}  // namespace
}  // namespace paceline::test

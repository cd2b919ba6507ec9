// paceline_add_benchmark() for the back ends that have a device, in a user's CMake project.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class OwnProject : public CommandTest {
 protected:
  // Builds out/bench from one of the examples.
  void build(const std::string& example, const std::string& backend,
             const Strings& options = {}) const {
    write_file(folder.path() / "CMakeLists.txt",
               fmt::format(R"cmake(cmake_minimum_required(VERSION 3.25)
project(own CXX {})
include("{}")
paceline_add_benchmark(bench "{}" BACKEND {})
)cmake",
                           backend == "cuda" ? "CUDA" : "",
                           source_file("harness/add_benchmark.cmake").string(),
                           source_file("examples/" + example).string(), backend));
    output_of("cmake -S . -B out -GNinja -DCMAKE_BUILD_TYPE=Release " + shell_line(options) +
              " && cmake --build out");
  }

  Json first_result(const std::string& options, int status) const {
    return json_of("paceline run out/bench --once -p n=1000 " + options, status)["results"].at(0);
  }
};

TEST_F(OwnProject, ClangOffloadsToTheCpu) {
  build("saxpy.cpp", "omp-target", {"-DCMAKE_CXX_COMPILER=clang++-19"});
  const Json result = first_result("", 0);
  EXPECT_EQ(result["backend"], "omp-target");
  EXPECT_EQ(result["verified"], true);
}

TEST_F(OwnProject, GccOffloadsToAnArchitectureThatCudaTakesAndNeverToTheHost) {
  if (!output_of("g++ -print-prog-name=accel/nvptx-none/mkoffload").starts_with('/'))
    GTEST_SKIP() << "needs gcc-offload-nvptx";
  build("saxpy.cpp", "omp-target", {"-DCMAKE_CXX_COMPILER=g++"});
  EXPECT_EQ(output_of("grep -a -o '[.]target sm_[0-9]*' out/bench | sort -u | tail -n 1"),
            ".target sm_80\n");
  EXPECT_THAT(first_result("--env CUDA_VISIBLE_DEVICES=", 1)["message"].get<std::string>(),
              HasSubstr("no offload device"));
}

TEST_F(OwnProject, CudaBuildsPortableAndExistingKernels) {
  if (!find_program("nvcc")) GTEST_SKIP() << "needs nvcc";
  for (const char* example : {"saxpy.cpp", "existing_kernel.cu"}) {
    build(example, "cuda");
    const Json result = first_result("--env CUDA_VISIBLE_DEVICES=", 1);
    EXPECT_EQ(result["backend"], "cuda");
    EXPECT_THAT(result["message"].get<std::string>(), testing::StartsWith("CUDA: "));
  }
}

}  // namespace
}  // namespace paceline::test

#include "toolchains/cuda_target.hpp"

#include <gmock/gmock.h>

#include "support/temp_dir.hpp"

namespace paceline {
namespace {

Strings flags_for_gpus(const GpuKinds& gpus) {
  return gpu_architecture_flags(gpus, {75, 80, 90, 100});
}

TEST(CudaTarget, IsTheOneWithAllOfAGpusInstructions) {
  EXPECT_EQ(flags_for_gpus({80}), Strings{"-arch=sm_80"});
  EXPECT_EQ(flags_for_gpus({90}), Strings{"-gencode=arch=compute_90a,code=sm_90a"});
  EXPECT_EQ(flags_for_gpus({100}), Strings{"-gencode=arch=compute_100a,code=sm_100a"});
}

TEST(CudaTarget, IsOneForEachKindOfGpu) {
  EXPECT_EQ(
      flags_for_gpus(gpu_kinds_in("sm_90,sm_80\n90\n")),
      (Strings{"-gencode=arch=compute_80,code=sm_80", "-gencode=arch=compute_90a,code=sm_90a"}));
}

TEST(CudaTarget, IsPtxForGpusThatNvccDoesNotKnow) {
  EXPECT_EQ(flags_for_gpus({120, 121}), Strings{"-gencode=arch=compute_100,code=compute_100"});
}

TEST(CudaTarget, IsThatOfTheMachineThatRunsItUnlessTheUserNamesOne) {
  const test::TempDir tools;
  tools.script("nvcc", "echo sm_80; echo sm_90");
  const auto flags = [&](const std::string& gpu, const std::string& own) {
    const Toolchain toolchain({.cudaflags = own, .target = Target{.cuda_architecture = gpu}});
    return shell_line(nvcc_flags(toolchain, {.path = tools.path() / "nvcc"}));
  };
  EXPECT_EQ(flags("sm_90", "-G"), "-O3 -gencode=arch=compute_90a,code=sm_90a -G");
  EXPECT_EQ(flags("sm_90", "-arch=sm_80"), "-O3 -arch=sm_80");
  EXPECT_EQ(flags("sm_90", "-gencode arch=compute_80,code=sm_80"),
            "-O3 -gencode arch=compute_80,code=sm_80");
  EXPECT_EQ(flags("", ""), "-O3 -arch=native");
}

}  // namespace
}  // namespace paceline

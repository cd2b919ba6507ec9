// Programs for a device, built here for a host that lacks their compiler and its runtime.
#include "elsewhere/ssh_testbed.hpp"

namespace paceline::test {
namespace {

using testing::ElementsAre;

class SshDevice : public Ssh {
 protected:
  // After it, `on_gpu` is `paceline` for a host whose nvidia-smi reports a GPU, and that has no
  // nvcc.
  const std::string gpu_host = R"sh(
mkdir bin && printf '#!/bin/sh\necho 8.6\n' >bin/nvidia-smi && chmod +x bin/nvidia-smi
on_gpu() { paceline "$@" --setup "export PATH=$PWD/bin:\$PATH CUDACXX=none CUDA_HOME=/none"; }
)sh";
  const std::string one_case = " stream/triad -p n=1000 -p type=f32 --once ";
};

TEST_F(SshDevice, BuildsCudaHereForTheHostsGpu) {
  if (!find_program("nvcc")) GTEST_SKIP() << "needs nvcc";
  over_ssh(gpu_host + "ends_with 1 on_gpu run" + one_case +
           "-b cuda --env CUDA_VISIBLE_DEVICES= -o a.json");
  EXPECT_THAT(column_in("a.json", "message"), ElementsAre(testing::StartsWith("CUDA: ")));
  EXPECT_THAT(read_file(folder.path() / "a.json"), HasSubstr("-arch=sm_86"));
}

TEST_F(SshDevice, SaysHowToReachAGpuThatTheHostCannotBuildFor) {
  const std::string said = over_ssh(gpu_host + "on_gpu run" + one_case + "--filter '@serial$'");
  EXPECT_THAT(said, HasSubstr("box has a GPU and no compiler for cuda"));
}

TEST_F(SshDevice, TakesTheNvptxPluginAlong) {
  const fs::path plugin(trim(output_of("g++ -print-file-name=libgomp-plugin-nvptx.so.1")));
  const fs::path compiler(trim(output_of("g++ -print-prog-name=accel/nvptx-none/mkoffload")));
  if (!compiler.is_absolute()) GTEST_SKIP() << "needs gcc-offload-nvptx";
  over_ssh(gpu_host + "ends_with 1 on_gpu run" + one_case +
               "-b omp-target --env CUDA_VISIBLE_DEVICES= --env LD_DEBUG=libs "
               "--env LD_DEBUG_OUTPUT=$PWD/loaded",
           {fs::canonical(plugin), compiler.parent_path()});
  EXPECT_THAT(output_of("grep -h 'calling init.*plugin-nvptx' loaded.*"),
              HasSubstr(remote.string()));
}

TEST_F(SshDevice, TakesClangsOffloadRuntimeAlong) {
  over_ssh("paceline run" + one_case + "-b omp-target --cxx clang++-19 --build-here -o a.json",
           {"/usr/lib/llvm-19"});
  EXPECT_THAT(column_in("a.json", "status"), ElementsAre("ok"));
}

TEST_F(SshDevice, TakesTheSyclRuntimeAndTheChosenAdapterAlong) {
  const char* root = std::getenv("PACELINE_TEST_SYCL");
  if (root == nullptr) GTEST_SKIP() << "PACELINE_TEST_SYCL names no SYCL compiler";
  const fs::path only_here = outside.path() / "compilers";
  fs::create_directory(only_here);
  fs::create_directory_symlink(root, only_here / "sycl");
  const std::string run = "paceline run" + one_case + "-b sycl --build-here " +
                          shell_line({"--sycl", only_here / "sycl", "--env",
                                      fmt::format("OCL_ICD_VENDORS={}/etc/OpenCL/vendors", root)});
  over_ssh(run + " -o any.json; " + run + " --adapter opencl -o chosen.json", {only_here});
  EXPECT_THAT(column_in("any.json", "status"), ElementsAre("ok"));
  EXPECT_THAT(column_in("chosen.json", "status"), ElementsAre("ok"));
}

TEST_F(SshDevice, UsesTheUsersLibraryAndNotTheHostsNamesake) {
  write_file(
      folder.path() / "work.cpp",
      "#include <fstream>\nbool said = (std::ofstream(LOG, std::ios::app) << WHOSE).good();");
  over_ssh(fmt::format(R"sh(
for whose in mine theirs; do
  mkdir $whose; g++ -shared -fPIC work.cpp -DLOG="\"$PWD/loaded\"" -DWHOSE="\"$whose\\n\"" -o $whose/libwork.so
done
paceline run {} -b opencl --build-here --link "-Wl,--no-as-needed -Lmine -lwork" \
  --setup "export LD_LIBRARY_PATH=$PWD/theirs")sh",
                       one_case));
  EXPECT_EQ(output_of("sort -u loaded"), "mine\n");
}

}  // namespace
}  // namespace paceline::test

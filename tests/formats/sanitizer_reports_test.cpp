#include "formats/sanitizer_reports.hpp"

#include <gtest/gtest.h>

namespace paceline {
namespace {

TEST(HostSanitizerReport, NamesTheFaultAndTheFirstFrameThatIsTheUsers) {
  EXPECT_EQ(host_sanitizer_finding(R"(its own talk
==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6020 at pc 0x55 bp 0x7f sp 0x7f
WRITE of size 4 at 0x6020 thread T0
    #0 0x7f1 in __interceptor_memset ../../../../src/libsanitizer/asan/asan_interceptors.cpp:22
    #1 0x551 in std::fill<float*>(float*, float*) /usr/include/c++/12/bits/stl_algobase.h:921
    #2 0x552 in run /opt/share/paceline/harness/include/paceline/case.hpp:80:3
    #3 0x553 in scale(paceline::Case&)::$_0::operator()() const /home/my dir/k.cpp:12:7
    #4 0x554 in main /home/my dir/other.cpp:3

allocated by thread T0 here:
    #0 0x555 in f /home/my dir/k.cpp:5

SUMMARY: AddressSanitizer: heap-buffer-overflow /usr/include/c++/12/bits/stl_algobase.h:921
)"),
            "AddressSanitizer: heap-buffer-overflow (write of size 4) at k.cpp:12");
}

TEST(HostSanitizerReport, UndefinedBehaviourInASystemHeaderIsBlamedOnItsCaller) {
  EXPECT_EQ(host_sanitizer_finding(
                "/usr/include/c++/12/bits/stl_numeric.h:141:9: runtime error: signed overflow\n"
                "    #0 0x1 in accumulate /usr/include/c++/12/bits/stl_numeric.h:141\n"
                "    #1 0x2 in total src/k.cpp:8\n"),
            "UBSan: signed overflow at k.cpp:8");
}

TEST(HostSanitizerReport, OtherTalkIsNoFinding) {
  for (const char* output : {"", "solver: runtime error: 0.01\n",
                             "==7==ERROR: AddressSanitizer failed to allocate 0xdfff0001000\n"}) {
    EXPECT_EQ(host_sanitizer_finding(output), std::nullopt) << output;
  }
}

TEST(ComputeSanitizerReport, FindsTheUsersLineInEachLayoutOfFrames) {
  for (const char* frames :
       {"=========     at scale(float *, long)+0x90 in k.cu:12\n",
        "=========     at 0x90 in /home/my dir/k.cu:12:scale(float *, long)\n",
        "=========     at atomicAdd(int *, int)+0x90 in device_atomic_functions.hpp:107\n"
        "=========         Device Frame: void paceline::run<K>()+0x90 in paceline_backend.hpp:30\n"
        "=========         Device Frame: scale(float *, long)+0x70 in k.cu:12\n",
        "=========     at 0x90 in /usr/local/cuda/include/cub/block.cuh:5:load()\n"
        "=========     by thread (31,0,0) in block (3,0,0)\n"
        "=========     Device Frame:/home/k.cu:12:scale(float *, long) [0x70]\n"}) {
    const std::string output = std::string("========= COMPUTE-SANITIZER\n") +
                               "========= Invalid __global__ write of size 4 bytes\n" + frames +
                               "========= \n========= ERROR SUMMARY: 1 error\n";
    EXPECT_EQ(read_compute_sanitizer("memcheck", output).finding,
              "compute-sanitizer memcheck: Invalid __global__ write of size 4 bytes at k.cu:12");
  }
}

TEST(ComputeSanitizerReport, ALaterFindingLendsNoLineToTheFirst) {
  EXPECT_EQ(
      read_compute_sanitizer("initcheck",
                             "========= Uninitialized __global__ memory read of size 4 bytes\n"
                             "=========     at library_kernel()+0x10\n"
                             "=========\n"
                             "========= Uninitialized __global__ memory read of size 8 bytes\n"
                             "=========     at scale()+0x10 in k.cu:3\n")
          .finding,
      "compute-sanitizer initcheck: Uninitialized __global__ memory read of size 4 bytes");
}

TEST(ComputeSanitizerReport, ARaceWithinAWarpCountsToo) {
  EXPECT_EQ(read_compute_sanitizer(
                "racecheck",
                "========= Warning: Race reported between Read access at sum()+0x20 in k.cu:14\n"
                "=========     and Write access at sum()+0x40 in k.cu:15 [32 hazards]\n")
                .finding,
            "compute-sanitizer racecheck: a race in shared memory at k.cu:14");
}

TEST(ComputeSanitizerReport, OnlyASummaryWithoutErrorsIsClean) {
  const auto is_clean = [](const char* output) {
    return read_compute_sanitizer("", output).is_clean;
  };
  EXPECT_TRUE(is_clean("========= COMPUTE-SANITIZER\n========= ERROR SUMMARY: 0 errors\n"));
  EXPECT_TRUE(is_clean("========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)"));
  EXPECT_FALSE(is_clean("========= COMPUTE-SANITIZER\n"));
  EXPECT_FALSE(is_clean("========= Something new\n========= ERROR SUMMARY: 10 errors\n"));
}

}  // namespace
}  // namespace paceline

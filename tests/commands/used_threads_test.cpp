// A result's device names the threads that its calls used.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class UsedThreads : public CommandTest {
 protected:
  Strings threads_of(const std::string& arguments) const {
    Strings threads;
    const Json run = json_of("paceline run " + arguments);
    for (const Json& result : run["results"]) {
      const std::string device = result["device"];
      threads.push_back(device.substr(device.rfind(", ") + 2));
    }
    return threads;
  }

  const std::string existing_code =
      shell_line({source_file("tests/benchmarks/used_threads.cpp")}) + " --cxx g++ ";
};

TEST_F(UsedThreads, ExistingCodeOnOmpIsCountedHoweverIdleThreadsWait) {
  for (const std::string options : {"--budget 0.1", "--once"}) {
    for (const char* policy : {"", " --env OMP_WAIT_POLICY=active"}) {
      const std::string arguments = existing_code + options + policy + " -b omp ";
      EXPECT_EQ(threads_of(arguments + "--threads 2 -p way=loop,team"),
                (Strings{"1 thread", "2 threads"}));
      EXPECT_EQ(threads_of(arguments + "--threads 3 -p way=pair"), Strings{"2 threads"});
      EXPECT_EQ(threads_of(arguments + "--threads 16 -p way=pair"), Strings{"2 threads"});
    }
  }
}

TEST_F(UsedThreads, ATeamMayBeLargerThanTheBackEnds) {
  EXPECT_EQ(threads_of(existing_code + "-b omp --threads 2 -p way=trio --budget 0.1"),
            Strings{"3 threads"});
}

TEST_F(UsedThreads, TheTableSaysWhichCasesDifferFromTheirColumn) {
  EXPECT_THAT(output_of("paceline run " + existing_code +
                        "-b omp --threads 2 -p way=loop,pair,team --once"),
              testing::AllOf(HasSubstr("1 thread: omp for used_threads/threads=2/way=loop\n"),
                             HasSubstr("2 threads: omp\n")));
}

TEST_F(UsedThreads, CodeOnSerialThatStartsThreadsIsNotCalledOneThread) {
  EXPECT_EQ(threads_of(existing_code + "-b serial -p way=loop,joined --budget 0.1"),
            (Strings{"1 thread", "several threads"}));
}

TEST_F(UsedThreads, ThoseThatCannotBeCountedDoNotGetTheBackEndsNumber) {
  const std::string arguments = existing_code + "-b omp --threads 4 ";
  EXPECT_EQ(threads_of(arguments + "-p way=joined --budget 0.1"), Strings{"several threads"});
  EXPECT_EQ(threads_of(existing_code + "-b omp --threads 2 -p way=trio --once"),
            Strings{"several threads"});
}

TEST_F(UsedThreads, OpenBlasRunsASmallProductOnOneThread) {
  EXPECT_EQ(
      threads_of("polybench/gemm -b omp:vendor --threads 2 -p type=f32 -p n=8,301 --budget 0.1"),
      (Strings{"1 thread", "2 threads"}));
}

}  // namespace
}  // namespace paceline::test

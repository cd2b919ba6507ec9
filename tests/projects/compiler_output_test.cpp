#include "toolchains/compiler_output.hpp"

#include <gmock/gmock.h>

#include <algorithm>

namespace paceline {
namespace {

TEST(FirstErrors, KeepErrorsWithTheirSourceLinesAndDropTheRest) {
  const std::string error = "a.cpp:2:3: error: no x\n    2 | x;\n      | ^";
  const std::string linker = "a.cpp:(.text+0x5): undefined reference to `f()'";
  EXPECT_EQ(first_errors("[1/2] c++ -Werror\na.cpp:1:1: warning: y\n    1 | y;\n" + error + "\n" +
                         linker + "\nninja: build stopped\n"),
            error + "\n" + linker);
}

TEST(FirstErrors, AreFewAndShort) {
  const std::string errors =
      first_errors(join(Strings(50, "error: " + std::string(9000, 'T')), "\n"));
  EXPECT_EQ(std::ranges::count(errors, '\n'), 2);
  EXPECT_LT(errors.size(), 1000);
}

TEST(FirstErrors, AreTheLastLinesIfNoneLooksLikeOne) {
  EXPECT_EQ(first_errors("1\n2\n3\n4\n5\nKilled\n"), "2\n3\n4\n5\nKilled");
  EXPECT_EQ(first_errors(""), "");
}

TEST(FirstErrors, AreTheCausesThatEachToolGives) {
  for (const std::string cause :
       {"ptxas error   : Entry function '_Z1kv' uses too much shared data (0x40000 bytes)",
        "nvlink error   : Undefined reference to '_Z1fv' in 'a.o'",
        "nvcc fatal   : Unsupported gpu architecture 'compute_35'",
        "a.cu(3): error #20: identifier \"x\" is undefined",
        "/tmp/cc.s:12: Error: no such instruction: `bogus'",
        "a.o:(.text+0x3): relocation truncated to fit: R_X86_64_PC32", "unresolved symbol sinhl"}) {
    EXPECT_EQ(
        first_errors("a warning\n" + cause + "\ncollect2: error: ld returned 1 exit status\n"),
        cause);
  }
}

TEST(FirstErrors, OfPtxasLackItsSummaryAndItsTemporaryFile) {
  EXPECT_EQ(first_errors("ptxas /tmp/tmpxft_1-6_a.ptx, line 38; error   : Unknown symbol 'x'\n"
                         "ptxas fatal   : Ptx assembly aborted due to errors\n"),
            "ptxas error   : Unknown symbol 'x'");
}

TEST(FirstErrors, AreWhatComesBeforeASummaryIfNoCauseIsRecognised) {
  const std::string shown =
      "ld: read-only segment has dynamic relocations\n"
      "collect2: error: ld returned 1 exit status";
  EXPECT_EQ(first_errors(shown + "\nninja: build stopped\n"), shown);
}

TEST(FirstErrors, AreNotNamesThatEndInError) {
  EXPECT_EQ(first_errors("a.cpp: In 'std::runtime_error::what()':\na.cpp:1: error: x"),
            "a.cpp:1: error: x");
}

TEST(CompilerRemarks, AreAskedForOnlyByFlagsThatMayPrint) {
  EXPECT_FALSE(may_ask_for_output({}));
  EXPECT_FALSE(may_ask_for_output({"-DN=3", "-isystem", "/a", "-O2", "-march=znver3", "-lm"}));
  for (const char* flag : {"-Xptxas", "--resource-usage", "-Rpass=inline", "-fopt-info", "-Wall",
                           "-mllvm", "-qopt-report"}) {
    EXPECT_TRUE(may_ask_for_output({"-DN=3", flag})) << flag;
  }
}

TEST(CompilerRemarks, LeaveOutTheHarnessAndTheSystemButNotTheKernelsLoop) {
  const std::string own =
      "/a/k.cpp:3:1: remark: inlined\n    3 | f();\n"
      "../harness/include/paceline/host_loops.hpp:9:3: remark: vectorized\n"
      "ptxas info    : Used 32 registers\n    8 bytes spill stores";
  const Remarks remarks = remarks_on_own_code(
      "In file included from /w/units/k.cpp:2,\n                 from /a/k.cpp:1:\n"
      "/p/harness/include/paceline/case.hpp:5:1: remark: inlined\n    5 | g();\n" +
      own + "\n/opt/gcc/include/c++/14/vector(7): remark: inlined\n");
  EXPECT_EQ(remarks.text, own);
  EXPECT_EQ(remarks.lines_left_out, 3);
}

}  // namespace
}  // namespace paceline

// Compilers as other systems have them: Ubuntu's hardened g++, Android's libc++, a g++ too new for
// nvcc.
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

}  // namespace
}  // namespace paceline::test

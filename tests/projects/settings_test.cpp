#include <gmock/gmock.h>

#include "support/temp_dir.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {
namespace {

TEST(CSettings, ACompilerBringsTheCCompilerBesideIt) {
  const test::TempDir folder;
  for (const auto& [cxx, cc] : {std::pair("g++-13", "gcc-13"),
                                {"clang++-19", "clang-19"},
                                {"icpx", "icx"},
                                {"aarch64-linux-gnu-g++", "aarch64-linux-gnu-gcc"},
                                {"nvc++", "nvc"},
                                {"c++", "cc"}}) {
    const fs::path path = folder.script(cxx, "");
    EXPECT_EQ(matching_c_compiler(path), std::nullopt) << cxx;
    const fs::path wanted = folder.script(cc, "");
    EXPECT_EQ(matching_c_compiler(path), wanted);
  }
}

TEST(CSettings, FlagsLoseWhatOnlyCxxHasUnlessCHasItsOwn) {
  EXPECT_EQ(
      c_flags_for("", "-O1 -std=gnu++20 -fno-rtti -Wall -Werror=reorder -include a.hpp -flto"),
      "-O1 -Wall -flto");
  EXPECT_EQ(c_flags_for("-O2", "-O1"), "-O2");
}

TEST(NativeTarget, ArmCoresDifferByTheirPartAndNotByTheirNumberOrSpeed) {
  const auto core = [](const std::string& number, const std::string& part) {
    return "processor\t: " + number + "\nBogoMIPS\t: 5" + number +
           "\nFeatures\t: fp asimd\nCPU implementer\t: 0x41\nCPU part\t: " + part + "\n\n";
  };
  EXPECT_NE(processor_kind(core("0", "0xd0c")), processor_kind(core("0", "0xd40")));
  EXPECT_EQ(processor_kind(core("0", "0xd0c")),
            processor_kind(core("0", "0xd0c") + core("1", "0xd0c")));
}

}  // namespace
}  // namespace paceline

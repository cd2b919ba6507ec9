// The shipped manifest of Intel's driver stack, on stand-ins for its repositories.
#include "support/suite_test.hpp"

namespace paceline::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

class DriverStackBuild : public SuiteTest {
 protected:
  DriverStackBuild() {
    stand_in("oneapi-src/level-zero", "z1", "install(FILES tag DESTINATION ./include/)");
    stand_in("intel/gmmlib", "g1", "install(FILES tag DESTINATION lib64)");
    folder.write("hub/intel/compute-runtime.git/cmake/FindLevelZero.cmake",
                 "find_file(ZE tag PATHS\n  ${LEVEL_ZERO_ROOT}\n  PATH_SUFFIXES include)\n");
    folder.write("hub/intel/compute-runtime.git/manifests/manifest.yml", R"(components:
  gmmlib:
    revision: g1  # not its newest
    repository: https://github.com/intel/gmmlib.git
  igc: { revision: "i1" }
  level_zero:
    repository: 'https://github.com/oneapi-src/level-zero.git'
    revision: z1
)");
    stand_in("intel/compute-runtime", "24.52.32224.10", R"(
include(cmake/FindLevelZero.cmake)
file(STRINGS cmake/FindLevelZero.cmake pinned REGEX NO_DEFAULT_PATH)
file(STRINGS ${ZE} zero)
file(STRINGS ${GMM_DIR}/lib64/tag gmm)
file(APPEND $ENV{STACK_LOG} "with ${zero} ${gmm} flags(-Wall-Werror) ${NEO_SKIP_UNIT_TESTS}"
     "${NEO_ENABLE_i915_PRELIM_DETECTION}${NEO_ENABLE_I915_PRELIM_DETECTION}\n")
if(NOT pinned OR (IGC_DIR AND NOT EXISTS ${IGC_DIR}/lib/tag))
  message(FATAL_ERROR "not patched, or no IGC")
endif()
file(WRITE ${CMAKE_BINARY_DIR}/bin/libze_intel_gpu.so "${IGC_DIR}")
file(WRITE ${CMAKE_BINARY_DIR}/bin/libigdrcl.so ""))");
    commit_in("theirs");
    output_of("paceline suite add mine --git theirs --workdir w --run \"env -0 > $PWD/seen\"");
  }

  // It notes its name, tag and build type when it is configured. A later commit has another tag.
  void stand_in(const std::string& name, const std::string& tag, const std::string& cmake) const {
    const std::string repository = "hub/" + name + ".git";
    folder.write(repository + "/CMakeLists.txt",
                 "cmake_minimum_required(VERSION 3.16)\nproject(p NONE)\nfile(STRINGS tag tag)\n"
                 "file(APPEND $ENV{STACK_LOG} \"" +
                     name + " ${tag} ${CMAKE_BUILD_TYPE}\\n\")\n" + cmake + "\n");
    commit_in(repository, "echo " + tag + " > tag");
    commit_in(repository, "git tag " + tag + " && echo newest > tag");
  }

  // Git may use only files, so nothing can reach the network.
  static std::string ur(const std::string& options) {
    return "rm -f log seen; STACK_LOG=$PWD/log GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1 "
           "GIT_CONFIG_KEY_0=url.$PWD/hub/.insteadOf GIT_CONFIG_VALUE_0=https://github.com/ "
           "paceline ur w --filter mine --iterations 1 " +
           options;
  }

  Strings log() const { return split(trim(text_of("log")), '\n'); }

  std::string seen(const std::string& variable) const {
    for (const std::string& entry : split(text_of("seen"), '\0')) {
      if (entry.starts_with(variable + "=")) return entry.substr(variable.size() + 1);
    }
    return "";
  }

  // Of the folders on the library path that exist, each by its tag or else its name.
  Strings libraries() const {
    Strings found;
    for (const fs::path library : split(seen("LD_LIBRARY_PATH"), ':')) {
      if (!library.string().starts_with(folder.path().string()) || !fs::exists(library)) continue;
      found.push_back(fs::exists(library / "tag") ? std::string(trim(read_file(library / "tag")))
                                                  : library.filename().string());
    }
    return found;
  }
};

TEST_F(DriverStackBuild, BuildsThePinnedComponentsInOrderAndRunsUnderThem) {
  const Json run = json_of(ur("--compute-runtime --env LD_LIBRARY_PATH=$PWD/theirs"));
  EXPECT_THAT(log(), ElementsAre("oneapi-src/level-zero z1 Release", "intel/gmmlib g1 Release",
                                 "intel/compute-runtime 24.52.32224.10 Release",
                                 "with z1 g1 flags(-Wall) 111"));
  EXPECT_EQ(run["toolchain"]["compute-runtime"], "24.52.32224.10");
  EXPECT_THAT(seen("ZE_ENABLE_ALT_DRIVERS"), EndsWith("/bin/libze_intel_gpu.so"));
  EXPECT_EQ(read_file(seen("ZE_ENABLE_ALT_DRIVERS")), "");
  EXPECT_TRUE(fs::exists(seen("OCL_ICD_FILENAMES")));
  EXPECT_THAT(libraries(), ElementsAre("theirs", "bin", "g1"));

  output_of(ur("--compute-runtime --no-rebuild"));
  EXPECT_FALSE(fs::exists(folder.path() / "log"));
  EXPECT_THAT(libraries(), ElementsAre("bin", "g1"));
}

TEST_F(DriverStackBuild, BuildsIgcWithItsNeighboursBeforeTheRuntime) {
  const std::map<std::string, std::string> neighbours{
      {"intel/vc-intrinsics", "facb2076a2ce6cd6527c1e16570ba0fbaa2f1dba"},
      {"llvm/llvm-project", "llvmorg-14.0.5"},
      {"intel/opencl-clang", "ocl-open-140"},
      {"KhronosGroup/SPIRV-LLVM-Translator", "llvm_release_140"},
      {"KhronosGroup/SPIRV-Tools", "173fe3c60a8d9c7d35d7842ae267bb9df267a127"},
      {"KhronosGroup/SPIRV-Headers", "2b2e05e088841c63c0b6fd4c9fb380d8688738d3"}};
  // A stand-in cannot have a given SHA-1. Under SHA-256, those 40 digits are a name like any other.
  for (const auto& [name, rev] : neighbours) {
    output_of("git init -q --object-format=sha256 -b main hub/" + name + ".git");
    stand_in(name, rev, "");
  }
  stand_in("intel/intel-graphics-compiler", "i1", R"(
foreach(each vc-intrinsics llvm-project llvm-project/llvm/projects/opencl-clang
             llvm-project/llvm/projects/llvm-spirv SPIRV-Tools SPIRV-Headers)
  file(READ ../${each}/tag tag LIMIT 4)
  string(STRIP ${tag} tag)
  file(APPEND $ENV{STACK_LOG} "${tag} ")
endforeach()
file(APPEND $ENV{STACK_LOG} "\n")
install(FILES tag DESTINATION lib))");
  output_of(ur("--build-igc --compute-runtime main"));
  EXPECT_THAT(log(), ElementsAre("oneapi-src/level-zero z1 Release", "intel/gmmlib g1 Release",
                                 "intel/intel-graphics-compiler i1 Release",
                                 "facb llvm ocl- llvm 173f 2b2e ",
                                 "intel/compute-runtime newest Release", HasSubstr("with z1 g1")));
  EXPECT_THAT(read_file(seen("ZE_ENABLE_ALT_DRIVERS")), EndsWith("/install"));
  EXPECT_THAT(libraries(), ElementsAre("bin", "i1", "g1"));
}

TEST_F(DriverStackBuild, NothingRunsWithoutTheStackThatWasAskedFor) {
  EXPECT_THAT(refusal_of(ur("--compute-runtime 1.2.3")), HasSubstr("no revision \"1.2.3\""));
  const Finished without_igc = shell(ur("--compute-runtime --build-igc"));
  EXPECT_EQ(without_igc.exit.code, 1);
  EXPECT_THAT(without_igc.errors, HasSubstr("component igc: cannot fetch"));
  EXPECT_FALSE(fs::exists(folder.path() / "seen"));
}

}  // namespace
}  // namespace paceline::test

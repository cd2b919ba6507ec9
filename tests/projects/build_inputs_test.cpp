// What goes into a build: flags, and the state of files.
#include <gtest/gtest.h>

#include "model/error.hpp"
#include "support/temp_dir.hpp"
#include "toolchains/backends.hpp"
#include "toolchains/file_state.hpp"
#include "toolchains/toolchain.hpp"
#include "toolchains/tree_project.hpp"

namespace paceline {
namespace {

TEST(UserFlags, PathsBecomeAbsoluteAndTheRestStays) {
  const test::TempDir folder;
  const std::string library = folder.write("my lib.a", "");
  const std::string here = fs::current_path();
  EXPECT_EQ(
      anchored_flags("-I inc -Llib -D 'A=b c' -l m -O2 " + shell_line({fs::relative(library)}), {}),
      (Strings{"-I" + here + "/inc", "-L" + here + "/lib", "-DA=b c", "-lm", "-O2", library}));
  EXPECT_THROW(anchored_flags("'-DA=\n'", {}), UserError);
}

TEST(UserFlags, PathsStartFromTheGivenFolder) {
  const test::TempDir folder;
  const std::string library = folder.write("lib.a", "");
  EXPECT_EQ(anchored_flags("-Iinc lib.a absent.a ''", folder.path()),
            (Strings{"-I" + (folder.path() / "inc").string(), library, "absent.a", ""}));
}

TEST(UserFlags, RelativePathsFromAnotherFolderNameTheSameBuildTree) {
  const test::TempDir folder;
  const std::string top = folder.path();
  fs::create_symlink(find_program("c++").value(), folder.path() / "c++");
  folder.write("lib.a", "");
  Toolchain relative({.cxx = "./c++", .cxxflags = "-Iinc", .link = "lib.a", .folder = top});
  Toolchain absolute(
      {.cxx = top + "/c++", .cxxflags = "-I" + top + "/inc", .link = top + "/lib.a"});
  EXPECT_EQ(tree_settings(relative, "serial").key(), tree_settings(absolute, "serial").key());
}

TEST(UserFlags, ReachOnlyTheBackEndsWhoseCompilersTakeThem) {
  using Names = std::set<std::string>;
  EXPECT_EQ(settings_reaching_backend("gbench", {}), (Names{"cxx", "cxxflags", "link"}));
  EXPECT_EQ(settings_reaching_backend("omp", {.link = "a.c"}),
            (Names{"cc", "cflags", "cxx", "cxxflags", "link"}));
  EXPECT_EQ(settings_reaching_backend("sycl", {}),
            (Names{"adapter", "cxxflags", "link", "sycl", "ur"}));
  EXPECT_EQ(settings_reaching_backend("cuda", {.cxxflags = "-O2"}),
            (Names{"cudaflags", "cxx", "link"}));
  EXPECT_TRUE(settings_reaching_backend("cuda", {.cxxflags = "-D A"}).contains("cxxflags"));
}

// g++ only warns of a missing profile, and builds without it.
TEST(UserFlags, AProfileIsFoundFromTheBuildFolder) {
  EXPECT_EQ(anchored_flags("-fprofile-use=profiles -march=native", {}),
            (Strings{"-fprofile-use=" + fs::absolute("profiles").string(), "-march=native"}));
}

TEST(UserFlags, ThePreprocessorGetsOnlyItsOwn) {
  EXPECT_EQ(preprocessor_flags({"-O3", "-I/a", "-isystem", "/b", "-DX", "-lm", "-include"}),
            (Strings{"-I/a", "-isystem", "/b", "-DX"}));
}

TEST(UserFlags, SharedLibrariesAreFoundAtRunTime) {
  EXPECT_EQ(with_run_paths({"-L/a", "/b/libx.so.1", "/c/liby.a"}),
            (Strings{"-L/a", "/b/libx.so.1", "/c/liby.a", "-Wl,-rpath,/a", "-Wl,-rpath,/b"}));
}

Inputs recorded(const std::string& file, int hours_until_build) {
  const auto start = std::chrono::system_clock::now() + std::chrono::hours(hours_until_build);
  return FileDigests().record({file}, start);
}

TEST(FileState, ContentCountsAndDatesDoNot) {
  const test::TempDir folder;
  const fs::path file = folder.write("a.hpp", "one");
  const auto date = fs::last_write_time(file);
  const Inputs inputs = recorded(file, 1);
  fs::last_write_time(file, date + std::chrono::hours(1));
  EXPECT_TRUE(FileDigests().are_current(inputs));
  fs::last_write_time(folder.write("a.hpp", "two"), date);
  EXPECT_FALSE(FileDigests().are_current(inputs));
  fs::remove(file);
  EXPECT_FALSE(FileDigests().are_current(inputs));
}

TEST(FileState, AFileWrittenDuringTheBuildIsNeverCurrent) {
  const test::TempDir folder;
  EXPECT_FALSE(FileDigests().are_current(recorded(folder.write("a.hpp", "one"), -1)));
}

TEST(FileState, ALargeFileGoesByItsSignature) {
  const test::TempDir folder;
  const Inputs inputs = recorded(folder.write("cc1plus", std::string(2 << 20, 'a')), 1);
  EXPECT_TRUE(FileDigests().are_current(inputs));
  folder.write("cc1plus", std::string(3 << 20, 'a'));
  EXPECT_FALSE(FileDigests().are_current(inputs));
}

}  // namespace
}  // namespace paceline

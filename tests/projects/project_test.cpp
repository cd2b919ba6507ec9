#include "projects/project.hpp"

#include "git_repository.hpp"

namespace paceline {
namespace {

using testing::HasSubstr;

class Project : public test::WithRepository {
 protected:
  Project() {
    suite.name = "s";
    suite.folder = repo;
  }

  void write(const std::string& name, const std::string& text) const {
    temp.write("my repo/" + name, text);
  }

  // Its makefile does not know that `out` depends on value.h.
  void use_make() {
    write("Makefile",
          "out: in.cpp\n\tcat in.cpp value.h > out\n\techo $(F) >> out\n\ttest ! -e bad\n");
    sh("echo 1 > in.cpp; echo h > value.h; commit one");
    suite.build = {{"make", "F={cxxflags}"}};
  }

  void use_cmake(const std::string& more = "") {
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.16)\nproject(p CXX)\nset(CMAKE_CXX_FLAGS -DV=1)\n" +
              more + "\nadd_executable(p p.cpp)\n");
    write("p.cpp", "#include <cstdio>\nint main() { std::printf(\"%d\", V); }\n");
    suite.cmake = CMakeRecipe();
  }

  BuiltProject build(const ProjectSettings& settings = {}) {
    output.clear();
    return build_project(suite, settings, workdir,
                         [&](const auto& line) { output += line + "\n"; });
  }

  std::string in_build(const BuiltProject& built, const std::string& line) const {
    if (!built.error.empty()) return built.error;
    return sh(fill_command({"sh", "-c", line}, built.placeholders).at(2), root);
  }
  std::string made(const BuiltProject& built) const {
    return in_build(built, "xargs < {source}/out");
  }

  ManifestSuite suite;
  std::string output;
};

TEST_F(Project, SidesNeverShareABuildNorWriteInTheUsersTree) {
  use_make();
  sh("echo 2 > in.cpp");
  const std::string before = repository_state();
  const BuiltProject base = build({.rev = "HEAD"});
  const BuiltProject flagged = build({.rev = "HEAD", .cxxflags = "-a -b"});
  const BuiltProject tree = build();
  EXPECT_EQ(made(base), "1 h");
  EXPECT_EQ(made(flagged), "1 h -a -b");
  EXPECT_EQ(made(tree), "2 h");
  EXPECT_EQ(tree.revision, base.revision + "-dirty");
  EXPECT_EQ(base.placeholders.at("build").size(), tree.placeholders.at("build").size());
  EXPECT_EQ(repository_state(), before);
}

TEST_F(Project, ACompilerNamedFromAnotherFolderGetsTheSameBuild) {
  use_make();
  fs::create_symlink(find_program("c++").value(), root / "c++");
  const BuiltProject absolute = build({.cxx = root / "c++"});
  const BuiltProject relative = build({.cxx = "./c++", .folder = root});
  EXPECT_EQ(made(relative), "1 h");
  EXPECT_EQ(relative.placeholders.at("build"), absolute.placeholders.at("build"));
}

TEST_F(Project, TheCopyFollowsContentNotDates) {
  use_make();
  build();
  sh("touch in.cpp value.h");
  build();
  EXPECT_THAT(output, testing::Not(HasSubstr("cat in.cpp")));
  sh("echo 2 > in.cpp; touch -d 2001-01-01 in.cpp");
  EXPECT_EQ(made(build()), "2 h");
  sh("echo g > value.h");
  EXPECT_EQ(made(build()), "2 g");
  sh("rm in.cpp");
  EXPECT_THAT(build().error, HasSubstr("in.cpp"));
}

TEST_F(Project, CopiesTheRepositoryWithoutIgnoredFilesOrTheWorkdir) {
  sh("mkdir sub w; echo ignored > .gitignore; touch ignored sub/a; commit one; touch new;"
     "ln -s \"$PWD/new\" link");
  suite.folder = repo / "sub";
  suite.build = {{"sh", "-c", "echo x > ../link; ls .. > out"}};
  const Workdir inside(repo / "w");
  EXPECT_EQ(made(build_project(suite, {}, inside, {})), "link new sub");
  EXPECT_EQ(read_file(repo / "new"), "");
  sh("rm -rf .git");
  suite.folder = repo;
  suite.build = {{"sh", "-c", "ls > out"}};
  EXPECT_EQ(made(build_project(suite, {}, inside, {})), "ignored link new out sub");
}

TEST_F(Project, TheUsersOwnBinaryIsNotTakenForOurs) {
  use_make();
  sh("cp /bin/true out");
  EXPECT_EQ(made(build()), "1 h");
}

TEST_F(Project, AFailedBuildNeverYieldsAnOldProgram) {
  use_make();
  build();
  sh("echo 2 > in.cpp; touch bad");
  for (const bool no_rebuild : {false, false, true}) {
    const BuiltProject built = build({.no_rebuild = no_rebuild});
    EXPECT_THAT(built.error, HasSubstr("Error 1"));
    EXPECT_TRUE(built.placeholders.empty());
    EXPECT_THAT(read_file(built.log), HasSubstr("cat in.cpp"));
  }
}

TEST_F(Project, AnInterruptedBuildIsNotAFinishedOne) {
  use_make();
  build();
  sh("echo 2 > in.cpp");
  EXPECT_THROW(build_project(suite, {}, workdir, [](const auto&) { throw Interrupted(); }),
               Interrupted);
  EXPECT_EQ(made(build({.no_rebuild = true})), "2 h");
  EXPECT_THAT(output, HasSubstr("cat in.cpp"));
}

TEST_F(Project, NoRebuildKeepsTheBuildAndItsRevision) {
  use_make();
  const std::string revision = build().revision;
  sh("echo 2 > in.cpp; commit two");
  const BuiltProject kept = build({.no_rebuild = true});
  EXPECT_EQ(made(kept), "1 h");
  EXPECT_EQ(kept.revision, revision);
  EXPECT_GT(remove_project_builds(suite, workdir), 0);
  EXPECT_EQ(made(build({.no_rebuild = true})), "2 h");
}

TEST_F(Project, StartsAfreshWhenTheCompilerChanges) {
  write("Makefile", "out:\n\t$(CXX) > out\n");
  suite.build = {{"make"}};
  const std::string cxx = temp.script("cxx", "echo old");
  const BuiltProject first = build({.cxx = cxx});
  EXPECT_EQ(made(first), "old");
  EXPECT_TRUE(first.reached.contains("cxx"));
  temp.script("cxx", "echo newer");
  EXPECT_EQ(made(build({.cxx = cxx})), "newer");
}

TEST_F(Project, AStepNeedNotBeRepeatable) {
  suite.build = {{"mkdir", "once"}};
  EXPECT_EQ(build().error, "");
  EXPECT_EQ(build().error, "");
}

TEST_F(Project, BuildsAGitSuiteAtItsOwnRevisionOrAnother) {
  use_make();
  sh("git tag v1; echo 2 > in.cpp; commit two");
  suite.folder = root;
  suite.git = repo;
  suite.rev = "v1";
  EXPECT_EQ(made(build({.rev = "."})), "1 h");
  EXPECT_EQ(made(build({.rev = "main"})), "2 h");
}

TEST_F(Project, BadUsageIsAnErrorAndAMissingFolderAFailure) {
  use_make();
  EXPECT_THROW(build({.rev = "nonsense"}), UserError);
  EXPECT_THROW(build({.cxx = "/no/such/compiler"}), UserError);
  EXPECT_THROW(build({.cmake_defines = {{"A", "1"}}}), UserError);
  EXPECT_EQ(build({.cmake_defines = {{"CMAKE_TOOLCHAIN_FILE", "a"}}, .is_cross = true}).error, "");
  sh("mkdir later");
  suite.folder = repo / "later";
  EXPECT_THAT(build({.rev = "HEAD"}).error, HasSubstr("has no folder later"));
}

TEST_F(Project, FlagsComeAfterTheCMakeProjectsOwn) {
  use_cmake();
  write("p.cpp",
        "#ifdef __OPTIMIZE__\n#error optimised\n#endif\nextern char mark;\n"
        "int main() { __builtin_printf(\"%d\", V); return &mark == nullptr; }\n");
  sh("commit one");
  const BuiltProject built =
      build({.rev = "HEAD", .cxxflags = "-O0 -UV -DV=8>>1", .link = "-Wl,--defsym=mark=main -lm"});
  EXPECT_EQ(in_build(built, "{build}/p"), "4");
  EXPECT_THAT(build({.rev = "HEAD"}).error, HasSubstr("#error optimised"));
}

TEST_F(Project, CMakeKeepsNothingStale) {
  use_cmake("set(N 2 CACHE STRING n)\nset(CMAKE_CXX_FLAGS -DV=${N})");
  EXPECT_EQ(in_build(build(), "{build}/p"), "2");
  build();
  EXPECT_THAT(output, HasSubstr("no work to do"));
  sh("sed -i 's/N 2/N 3/; s/(p p.cpp/(q p.cpp/' CMakeLists.txt");
  EXPECT_EQ(in_build(build(), "test ! -e {build}/p; {build}/q"), "3");
  sh("sed -i 's/V)/V + 1)/' p.cpp; touch -d 2001-01-01 p.cpp");
  EXPECT_EQ(in_build(build(), "{build}/q"), "4");
}

TEST_F(Project, CMakeTargetsInTheSourceFolderGoToACopy) {
  use_cmake("set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_SOURCE_DIR})");
  EXPECT_EQ(in_build(build(), "{source}/p"), "1");
  EXPECT_FALSE(fs::exists(repo / "p"));
}

TEST_F(Project, TheExampleBuildsAndRuns) {
  fs::copy(fs::path(PACELINE_SOURCE_DIR) / "examples/project", repo, fs::copy_options::recursive);
  suite = read_manifest(repo / manifest_file_name).at(0);
  const BuiltProject built = build();
  ASSERT_EQ(built.error, "");
  EXPECT_EQ(built.placeholders.at("source"), repo);
  const Command command = benchmark_command(suite.benchmarks.at(0), {}, built.placeholders);
  EXPECT_EQ(run_tool(command.with({"--benchmark_list_tests"})).output, "sum/100\nsum/10000\n");
}

TEST_F(Project, AMovingCheckoutRebuildsOnlyWhatChanged) {
  use_make();
  sh("commit same; touch bad; echo 2 > in.cpp; commit broken; rm bad; echo 3 > in.cpp; commit "
     "three");
  const auto at = [&](const char* rev) {
    output.clear();
    return build_with_command(repo, rev, "make", "new", workdir,
                              [&](const auto& line) { output += line; });
  };
  const BuiltProject first = at("HEAD~3");
  EXPECT_EQ(made(first), "1 h");
  EXPECT_EQ(at("HEAD~2").placeholders, first.placeholders);
  EXPECT_THAT(output, testing::Not(HasSubstr("cat in.cpp")));
  EXPECT_THAT(at("HEAD~1").error, HasSubstr("Error 1"));
  EXPECT_EQ(made(at("HEAD")), "3 h");
}

}  // namespace
}  // namespace paceline

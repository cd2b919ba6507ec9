#include "pipeline/resolving.hpp"

namespace paceline::test {
namespace {

using Operands = Resolving;

std::string manifest_of(const std::string& suite) {
  return fmt::format("[suite.{0}]\n[[suite.{0}.benchmark]]\nname = \"triad\"\nrun = [\"true\"]\n",
                     suite);
}

TEST_F(Operands, AFileIsKnownByItsExtensionOrAsAnExecutable) {
  for (const char* name : {"a.cpp", "a.cc", "a.cxx", "a.cu"}) {
    folder.write(name, "");
    EXPECT_EQ(kind_of(name), "source") << name;
  }
  folder.write("a.fut", "");
  folder.write("other.TOML", "");
  folder.write("project/paceline.toml", "");
  folder.script("tool", "true");

  EXPECT_EQ(kind_of("a.fut"), "futhark");
  EXPECT_EQ(kind_of("other.TOML"), "manifest");
  EXPECT_EQ(kind_of("tool"), "executable");
  EXPECT_EQ(operand("./project").path, folder.path() / "project/paceline.toml");
}

TEST_F(Operands, ACasesNameGivesItsParametersAndBackEnd) {
  const Operand read = operand("Stream/Triad/n=1Ki@omp");

  EXPECT_EQ(kind_of(read.text), "built-in");
  EXPECT_EQ(read.selector.name, "stream/triad");
  EXPECT_EQ(read.selector.params, (Axes{{"n", {1024}}}));
  EXPECT_EQ(read.selector.column, (Column{"omp", "portable"}));
}

TEST_F(Operands, ACasesNameLeadsBackToItsSourceFile) {
  folder.write("saxpy.cpp", "");
  folder.write("prog.fut", "");

  EXPECT_EQ(operand("saxpy/n=5@serial").path, folder.path() / "saxpy.cpp");
  EXPECT_EQ(operand("prog.fut:double/arg0=10@c").path, folder.path() / "prog.fut");
}

TEST_F(Operands, TheFoldersManifestComesBeforeAddedSuitesAndThoseBeforeTheBuiltInOnes) {
  EXPECT_EQ(kind_of("stream/triad"), "built-in");
  const fs::path added = folder.write("work/added-suites/stream.toml", manifest_of("stream"));
  EXPECT_EQ(operand("stream/triad").path, added);
  const fs::path own = folder.write("paceline.toml", manifest_of("stream") + manifest_of("all"));
  EXPECT_EQ(operand("stream/triad").path, own);

  EXPECT_EQ(kind_of("stream/copy"), "built-in");
  EXPECT_EQ(kind_of("all"), "built-in");
}

TEST_F(Operands, ACommandNeedsPermissionAndAMistypedNameIsNone) {
  const Request allowing{.allows_commands = true};
  folder.write("a.cpp", "");

  EXPECT_EQ(kind_of("sleep 0.1", allowing), "command");
  EXPECT_EQ(kind_of("true", allowing), "command");
  EXPECT_EQ(kind_of("a.cpp", {.driver = "command"}), "command");
  EXPECT_EQ(kind_of("true", {.driver = "gbench"}), "executable");
  EXPECT_THAT(refusal_of({.whats = {"sleep 0.1"}}), HasSubstr("add --driver command"));
  EXPECT_THAT(refusal_of({.whats = {"strem"}, .allows_commands = true}),
              HasSubstr("the nearest are stream"));
}

TEST_F(Operands, WhatIsNoBenchmarkIsRefusedWithItsCause) {
  folder.write("data/notes.txt", "");
  folder.write("blur.omp.tuned.cpp", "");
  folder.write("prog.fut", "");
  const std::vector<std::pair<std::string, std::string>> refusals{
      {" ", "an operand is empty"},
      {"data", "the folder data has no paceline.toml"},
      {"data/notes.txt", "is no source file, manifest or executable"},
      {"gone.cpp", "there is no file gone.cpp"},
      {"not here.fut", "there is no file not here.fut"},
      {"./gone", "there is no file ./gone"},
      {"blur.omp.tuned.cpp", "is a variant"},
      {"prog", "the nearest are prog.fut"}};

  for (const auto& [text, cause] : refusals)
    EXPECT_THAT(refusal_of({.whats = {text}}), HasSubstr(cause));
}

}  // namespace
}  // namespace paceline::test

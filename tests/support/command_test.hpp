// Runs the real paceline in a folder of its own, as a user would.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "process/child.hpp"
#include "store/workdir.hpp"
#include "support/temp_dir.hpp"

namespace paceline::test {

using testing::HasSubstr;
using testing::Not;

class CommandTest : public testing::Test {
 protected:
  // Tests share their builds, so that the harness is compiled once for each toolchain.
  CommandTest() {
    const Workdir shared(PACELINE_SHARED_BUILDS);
    fs::create_directory(workdir);
    for (const Area area : {Area::builds, Area::programs}) {
      fs::create_directory_symlink(shared.area(area), workdir / shared.area(area).filename());
    }
  }

  static fs::path source_file(const std::string& name) {
    return fs::path(PACELINE_SOURCE_DIR) / name;
  }

  // `paceline` is on the line's PATH, and git needs no settings.
  Command shell_command(const std::string& line) const {
    const std::string path = fs::path(PACELINE_PROGRAM).parent_path();
    const std::string launcher = source_file("tests/support/compiler-launcher");
    return {.argv = {"sh", "-c", line},
            .environment = {{"PATH", path + ":" + std::getenv("PATH")},
                            {"PACELINE_WORKDIR", workdir},
                            {"PACELINE_LOCK", outside.path() / "lock"},
                            {"CMAKE_CXX_COMPILER_LAUNCHER", launcher},
                            {"GIT_CONFIG_GLOBAL", "/dev/null"},
                            {"GIT_AUTHOR_NAME", "a"},
                            {"GIT_AUTHOR_EMAIL", "a@example.org"},
                            {"GIT_COMMITTER_NAME", "a"},
                            {"GIT_COMMITTER_EMAIL", "a@example.org"}},
            .directory = folder.path()};
  }

  Finished shell(const std::string& line) const { return run_tool(shell_command(line)); }

  // The line's stdout. It must exit with `status`.
  std::string output_of(const std::string& line, int status = 0) const {
    const Finished finished = shell(line);
    EXPECT_EQ(finished.exit.code, status) << line << "\n" << finished.output << finished.errors;
    return finished.output;
  }

  Json json_of(const std::string& line, int status = 0) const {
    return Json::parse(output_of(line + " --format json", status));
  }

  // What the line says on stderr. It must exit with 2, and print no result.
  std::string refusal_of(const std::string& line) const {
    const Finished finished = shell(line);
    EXPECT_EQ(finished.exit.code, 2) << line << "\n" << finished.errors;
    EXPECT_EQ(finished.output, "") << line;
    return finished.errors;
  }

  // Tests that run beside a probe get its readings flagged, and those set no ceiling.
  void import_as_undisturbed_probe(Json probe) const {
    for (Json& result : probe["results"]) result["flags"] = Json::array();
    write_file(outside.path() / "probe.json", probe.dump());
    output_of("paceline import --save probe " + shell_line({outside.path() / "probe.json"}));
  }

  TempDir folder;
  TempDir outside;
  fs::path workdir = outside.path() / "work dir";
};

}  // namespace paceline::test

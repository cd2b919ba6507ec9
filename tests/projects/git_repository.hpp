// Small git repositories for tests, made with shell lines.
#pragma once

#include <gmock/gmock.h>

#include "model/error.hpp"
#include "projects/git.hpp"
#include "store/workdir.hpp"
#include "support/temp_dir.hpp"

namespace paceline::test {

class WithRepository : public testing::Test {
 protected:
  WithRepository() { sh("git init -q -b main 'my repo'", root); }

  // The line can say `commit SUBJECT`. Returns its output.
  static std::string sh(const std::string& line, const fs::path& folder) {
    const std::string prelude =
        "set -e; commit() { git add -A; git commit -q --allow-empty -m \"$1\"; }; ";
    const Finished finished =
        run_tool(outside_git_hook({.argv = {"sh", "-c", prelude + line},
                                   .environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"},
                                                   {"GIT_CONFIG_NOSYSTEM", "1"},
                                                   {"GIT_ALLOW_PROTOCOL", "file"},
                                                   {"GIT_AUTHOR_NAME", "a"},
                                                   {"GIT_AUTHOR_EMAIL", "a@example.org"},
                                                   {"GIT_COMMITTER_NAME", "a"},
                                                   {"GIT_COMMITTER_EMAIL", "a@example.org"}},
                                   .directory = folder}));
    EXPECT_TRUE(finished.exit.ok()) << line << ": " << finished.errors;
    return std::string(trim(finished.output));
  }
  std::string sh(const std::string& line) const { return sh(line, repo); }

  // Changes if anything in the repository is written, .git included.
  std::string repository_state() const { return sh("find . -printf '%p %s %T@ %C@\\n' | sort"); }

  template <typename Function>
  static std::string refusal(const Function& function) {
    try {
      function();
    } catch (const UserError& error) {
      return error.what();
    }
    return "accepted";
  }

  TempDir temp;
  fs::path root = fs::canonical(temp.path());
  fs::path repo = root / "my repo";
  Workdir workdir{root / "work dir"};
};

}  // namespace paceline::test

// Runs a script beside a real sshd, adbd or Slurm, in a network namespace of its own. That needs
// root, and PACELINE_TESTBED must name the folder that scripts/get-testbed has filled.
#pragma once

#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {

class Testbed : public CommandTest {
 protected:
  static fs::path testbed_folder() {
    const char* named = std::getenv("PACELINE_TESTBED");
    return named != nullptr ? named : "";
  }

  void SetUp() override {
    if (testbed_folder().empty()) GTEST_SKIP() << "PACELINE_TESTBED is not set";
  }

  // The script's stdout and stderr; it must not fail. `paceline` in it has the options `on`, and
  // `ends_with N COMMAND...` demands that exit status.
  std::string script_under(const Strings& server, const std::string& on,
                           const std::string& script) const {
    const std::string preamble = fmt::format(R"sh(set -eu; exec 2>&1
remote={}
on=({})
paceline() {{ command paceline "$1" "${{on[@]}}" "${{@:2}}"; }}
ends_with() {{ local status=0; "${{@:2}}" || status=$?; [ $status = "$1" ] || {{ echo "it exited with $status"; exit 1; }}; }}
await() {{ for _ in $(seq 600); do eval "$1" && return; sleep 0.1; done; echo "never: $1"; exit 1; }}
)sh",
                                             shell_line({remote}), on);
    return output_of(shell_line(Command{server}.with({"bash", "-c", preamble + script}).argv));
  }

  Json json_in(const std::string& file) const {
    return Json::parse(read_file(folder.path() / file));
  }

  // Of each result or verdict.
  Strings column_in(const std::string& file, const std::string& field) const {
    const Json record = json_in(file);
    Strings values;
    for (const Json& each : record.at(record.contains("results") ? "results" : "cases"))
      values.push_back(each.value(field, ""));
    return values;
  }

  // A script that passes only if its argument arrived whole: ./check ARGUMENT expected
  void write_argument_checker() const {
    write_file(folder.path() / "expected", awkward);
    write_file(folder.path() / "check", "#!/bin/sh\nprintf %s \"$1\" | cmp - \"$2\" >&2\n");
    fs::permissions(folder.path() / "check", fs::perms::owner_all);
  }

  // Three commits of `work`, of which the second makes it slower.
  void write_history() const {
    output_of(R"sh(git init -q . && for pause in 0.01 0.03 0.030; do
printf '#!/bin/sh\nsleep %s\n' $pause >work && chmod +x work && git add work && git commit -qm "pause $pause"; done)sh");
  }

  const std::string awkward = "a b'\"$HOME;\\\n`x` !*\xff";
  fs::path remote = outside.path() / "remote dir";
};

}  // namespace paceline::test

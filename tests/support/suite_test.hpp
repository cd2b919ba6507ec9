// What the tests of manifests and of other people's suites share.
#pragma once

#include "support/command_test.hpp"

namespace paceline::test {

class SuiteTest : public CommandTest {
 protected:
  // Runs the line in that repository, which is made if need be, and commits all.
  void commit_in(const std::string& repository, const std::string& line = "true") const {
    output_of("git init -q -b main " + repository + " && cd " + repository + " && " + line +
              " && git add -A && git commit -q --allow-empty -m change");
  }

  void write_manifest(const std::string& text) const { folder.write("paceline.toml", text); }

  // Of one call of each case.
  Json results_of(const std::string& what, int status = 0) const {
    return json_of("paceline run --once " + what, status)["results"];
  }

  static double main_value(const Json& result) { return result.at("metrics").at(0).at("value"); }

  std::string text_of(const std::string& file) const { return read_file(folder.path() / file); }
};

}  // namespace paceline::test

// Runs CMake and Ninja on a build tree, and reads what they leave behind.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "model/run.hpp"
#include "model/text.hpp"
#include "process/files.hpp"
#include "toolchains/compiler_output.hpp"

namespace paceline {

using OnBuildStep = std::function<void(std::size_t done, std::size_t total)>;

struct TreeOutput {
  std::string log;
  std::map<std::string, std::string> failures;  // what each failed step printed, by its output file
  std::map<std::string, std::string> printed;   // likewise for the other steps that ran, by target
};

// The project is in `tree`, and is built in `tree`/out. A failing step stops no other. `heard`
// are the targets whose output is wanted in full.
TreeOutput build_tree(const fs::path& tree, const Settings& environment, const OnBuildStep& on_step,
                      const std::set<std::string>& heard = {});

// The files that each target's objects were compiled from.
std::map<std::string, Strings> compiled_files(const fs::path& out);

// The libraries that the linker read, by the --dependency-file that it wrote.
Strings linked_files(const fs::path& dependency_file);

}  // namespace paceline

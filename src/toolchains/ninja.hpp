// Runs CMake and Ninja on a build tree, and reads what they leave behind.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "model/run.hpp"
#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline {

using OnBuildStep = std::function<void(std::size_t done, std::size_t total)>;

struct TreeOutput {
  std::string log;
  std::map<std::string, std::string> failures;  // what each failed step printed, by its output file
};

// The project is in `tree`, and is built in `tree`/out. A failing step stops no other.
TreeOutput build_tree(const fs::path& tree, const Settings& environment,
                      const OnBuildStep& on_step);

// The files that each target's objects were compiled from.
std::map<std::string, Strings> compiled_files(const fs::path& out);

// The libraries that the linker read, by the --dependency-file that it wrote.
Strings linked_files(const fs::path& dependency_file);

// The first errors with their source lines; the output's end, if no line looks like an error.
std::string first_errors(std::string_view compiler_output);

}  // namespace paceline

#include "projects/project_steps.hpp"

#include <fmt/format.h>
#include <sched.h>

#include "model/secrets.hpp"
#include "process/machine_lock.hpp"
#include "projects/git.hpp"
#include "toolchains/ninja.hpp"

namespace paceline {

BuildSteps::BuildSteps(const fs::path& log, Settings environment, OnBuildOutput on_output)
    : log_(log), environment_(std::move(environment)), on_output_(std::move(on_output)) {
  // A make that started paceline would pass its own variables on, over ours.
  environment_.emplace("MAKEFLAGS", "");
  environment_.emplace(held_lock_variable, machine_lock_file());
  environment_.emplace("GIT_OPTIONAL_LOCKS", "0");
  environment_.emplace("GIT_TERMINAL_PROMPT", "0");
}

void BuildSteps::say(const std::string& line) {
  constexpr std::size_t most_build_log_bytes = std::size_t{64} << 20;
  logged_bytes_ += line.size() + 1;
  if (logged_bytes_ < most_build_log_bytes) log_ << masked(line) << '\n' << std::flush;
  if (on_output_) on_output_(line);
}

bool BuildSteps::run(const Strings& argv, const fs::path& folder,
                     const Settings& more_environment) {
  Command command{.argv = argv, .environment = more_environment, .directory = folder};
  command.environment.insert(environment_.begin(), environment_.end());
  command.environment["PWD"] = folder;
  log_ << "$ " << masked(command.line()) << '\n' << std::flush;
  error_.clear();
  try {
    // Ninja and make end their compilers and delete half-written files on SIGTERM.
    Child child(outside_git_hook(command), Link::all_output, SIGTERM);
    OutputLog output;
    while (const auto line = child.read_line(no_deadline)) {
      output.append(*line + "\n");
      say(*line);
    }
    const Exit exit = child.wait(no_deadline);
    if (exit.ok()) return true;
    error_ = first_errors(output.text());
    if (error_.empty()) error_ = fmt::format("`{}` {}", shell_line(argv), exit.describe());
  } catch (const StartError& error) {
    error_ = error.what();
    say(error_);
  }
  return false;
}

int project_build_jobs() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace paceline

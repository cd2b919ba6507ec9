// paceline: finds the command, and turns what ends it early into a message and an exit status.
#include <algorithm>
#include <array>

#include "commands/commands.hpp"
#include "model/error.hpp"
#include "model/secrets.hpp"
#include "net/github.hpp"
#include "output/tables/terminal_text.hpp"
#include "process/interrupt.hpp"

namespace paceline {
namespace {

struct CommandRow {
  std::string_view name;
  int (*run)(const Invocation&);
  const char* summary;
};

constexpr std::array command_table{
    CommandRow{"run", run_command, "build, check and time benchmarks on every back end"},
    CommandRow{"list", list_command, "list benchmarks and their cases"},
    CommandRow{"build", build_command, "build benchmarks without running them"},
    CommandRow{"clean", clean_command, "remove builds from the workdir"},
    CommandRow{"init", init_command, "write a benchmark to start from"},
    CommandRow{"doctor", doctor_command, "show the toolchains and devices found"},
    CommandRow{"probe", probe_command,
               "measure the ceilings: bandwidth, FLOP/s, transfers, launches"},
    CommandRow{"ab", ab_command, "give a paired verdict on two sides"},
    CommandRow{"bisect", bisect_command, "find the commit that made a case slower"},
    CommandRow{"calibrate", calibrate_command,
               "measure false alarms and the smallest visible change"},
    CommandRow{"show", show_command, "print or export a stored run or a result file"},
    CommandRow{"compare", compare_command, "compare stored runs or result files"},
    CommandRow{"history", history_command, "show each case over time, and find its steps"},
    CommandRow{"comment", comment_command, "post a report on a GitHub pull request"},
    CommandRow{"import", import_command, "store result files under a name"},
    CommandRow{"runs", runs_command, "list or remove stored runs"},
    CommandRow{"suite", suite_command, "add, update or remove someone else's suite"},
    CommandRow{"sneaker", sneaker_command, "run Futhark programs, with sneaker's flags"},
    CommandRow{"unibench", unibench_command, "run PolyBench and Parboil, with UniBench's commands"},
    CommandRow{"ur", ur_command, "run SYCL suites, with the Unified Runtime runner's flags"},
};

std::string overview() {
  std::string text =
      "Checked benchmarks for CPU and GPU code.\nUsage: paceline COMMAND [OPTIONS]\n\n";
  for (const CommandRow& row : command_table)
    text += fmt::format("  {:<11}{}\n", row.name, row.summary);
  return text +
         "\n`paceline COMMAND --help` has its options. `paceline run` alone gives a short tour.\n";
}

int dispatch(Strings words) {
  learn_arguments(words);  // first, so that the numbers in masks do not depend on the environment
  learn_environment();
  Invocation invocation{.command_line = masked(shell_line(words)),
                        .github_token = take_github_token(words)};
  // A link named after an older tool stands for that tool's command.
  words.front() = fs::path(words.front()).filename();
  if (words.front() != "sneaker" && words.front() != "unibench") words.erase(words.begin());
  // An option that every command has may also stand before it.
  const std::ptrdiff_t leading = words.empty() || !words[0].starts_with("--workdir")
                                     ? 0
                                     : 1 + (words[0] == "--workdir" ? 1 : 0);
  if (leading < std::ssize(words))
    std::rotate(words.begin(), words.begin() + leading, words.begin() + leading + 1);
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};

  const std::string name = words.empty() ? "help" : words.front();
  if (name == "help" || name == "--help" || name == "-h" || name == "--version") {
    print_result(name == "--version" ? "paceline " PACELINE_VERSION "\n" : overview());
    return exit_status::success;
  }
  if (name == "serve") return serve_command({.arguments = {words.begin() + 1, words.end()}});
  const auto* row = std::ranges::find(command_table, name, &CommandRow::name);
  if (row == command_table.end()) {
    Strings names;
    for (const CommandRow& each : command_table) names.emplace_back(each.name);
    throw UserError("there is no command \"{}\"; the nearest are {}", name,
                    join(nearest_names(name, names)));
  }
  const auto dashes = std::ranges::find(words, "--");
  invocation.arguments.assign(words.begin() + 1, dashes);
  if (dashes != words.end()) invocation.program_arguments.assign(dashes + 1, words.end());
  return row->run(invocation);
}

int end_with(int status, const std::exception& error) {
  std::fprintf(stderr, "paceline: %s\n", join(printable_lines(masked(error.what())), "\n").c_str());
  return status;
}

}  // namespace
}  // namespace paceline

int main(int argc, char** argv) {
  using namespace paceline;
  catch_interrupts();
  try {
    return dispatch({argv, argv + argc});
  } catch (const Interrupted& interrupted) {
    return end_with(exit_status::interrupted, interrupted);
  } catch (const UserError& error) {
    return end_with(exit_status::bad_input, error);
  } catch (const fs::filesystem_error& error) {
    return end_with(exit_status::bad_input, error);
  } catch (const std::exception& error) {
    return end_with(exit_status::case_failed, error);
  }
}

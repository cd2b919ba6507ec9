// `paceline unibench`: UniBench's commands, as jobs for the built-in suites.
#include <algorithm>
#include <cmath>
#include <span>

#include "commands/commands.hpp"
#include "dropins/unibench/cases.hpp"
#include "dropins/unibench/names.hpp"
#include "model/error.hpp"
#include "pipeline/execute/dispatch.hpp"
#include "request/context.hpp"

namespace paceline {
namespace {

std::string unibench_listing() {
  std::string text = "Available Benchmarks:\n";
  std::string suite;
  for (const UnibenchEntry& entry : unibench_entries()) {
    if (std::exchange(suite, entry.suite) != entry.suite) text += "\t" + suite + ":\n";
    text += "\t\t- " + suite + "/" + entry.name + "\n";
  }
  return text;
}

// These would otherwise be read as groups of one-letter options. True if -mali was among them.
bool take_unibench_switches(Strings& arguments) {
  for (const std::string& word : arguments) {
    if (word == "-gomp" || word == "-iomp" || word == "-mtsp") {
      throw UserError("{}: the OpenMP runtime is the compiler's; choose that with --cxx", word);
    }
  }
  return std::erase(arguments, "-mali") > 0;
}

// UniBench has six decimals, and a short time gets as many more as three digits need.
std::string unibench_time(double seconds) {
  const int needed = seconds > 0 ? 2 - static_cast<int>(std::floor(std::log10(seconds))) : 0;
  return fmt::format("{:.{}f}s", seconds, std::max(6, needed));
}

bool compile_entry(const UnibenchEntry& entry, const Request& request, Context& context) {
  print_result("Compiling " + entry.name + "\n");
  const std::vector<Result> failures = compile_unibench(entry, request, context);
  report_failures(failures, context.console());
  return failures.empty();
}

bool run_entry(const UnibenchEntry& entry, const Request& request, Context& context) {
  print_result("Running " + entry.name + "\n");
  const UnibenchOutcome outcome = run_unibench(entry, request, context);
  report_failures(outcome.failures, context.console());
  if (!outcome.failures.empty()) return false;
  if (outcome.is_gpu) context.console().note("device: " + outcome.device);
  print_result(fmt::format(
      "<< {} >>\n{}: {}\nCPU Runtime: {}\n"
      "Non-Matching CPU-GPU Outputs Beyond Error Threshold of {:4.2f} Percent: {}\n",
      entry.title, outcome.is_gpu ? "GPU Runtime" : "Device Runtime (" + outcome.device + ")",
      unibench_time(outcome.device_seconds), unibench_time(outcome.cpu_seconds),
      entry.threshold_percent, outcome.mismatches));
  return outcome.mismatches == 0;
}

bool clean_entry(const UnibenchEntry& entry, const Request& request, Context& context) {
  print_result("Cleaning " + entry.name + "\n");
  clean_everywhere({.whats = {entry.benchmark},
                    .remote = request.remote,
                    .place = entry.suite + "/" + entry.name},
                   context);
  return true;
}

}  // namespace

int unibench_command(const Invocation& invocation) {
  Request request;
  Strings words;
  std::string backend;
  CommandFlags flags(
      "paceline unibench",
      "UniBench's commands: help, list, and compile, run or clean with all, Suite or "
      "Suite/Name.\n-mali means --on adb://.",
      "paceline unibench run Polybench/2MM --cxx clang++");
  flags.operands("COMMAND", words, "the command, then the benchmarks");
  flags.text("-b,--backend NAME", backend,
             "of the first time (the best device's; with -mali, opencl)");
  add_option(flags, request, "size", "mini, small, medium, large or extralarge (UniBench's)");
  add_options(flags, request, {OptionSet::toolchain, OptionSet::revision});
  add_budget_option(flags, request, "measuring time for each benchmark (about 2 s)");
  add_options(flags, request, {OptionSet::measuring, OptionSet::remote});
  Strings arguments = invocation.arguments;
  const bool is_on_phone = take_unibench_switches(arguments);
  if (!flags.parse(arguments)) return exit_status::success;
  if (is_on_phone && request.remote.on.empty()) request.remote.on = {"adb://"};
  if (is_on_phone && backend.empty()) backend = "opencl";

  const std::string command = words.empty() ? "help" : lower_case(words.front());
  if (command == "help") return unibench_command({.arguments = {"--help"}});
  if (command == "list") {
    print_result(unibench_listing());
    return exit_status::success;
  }
  const std::map<std::string, decltype(&run_entry)> actions{
      {"compile", compile_entry}, {"run", run_entry}, {"clean", clean_entry}};
  if (!actions.contains(command)) {
    throw UserError("unibench has no command \"{}\"; it has help, list, compile, run and clean",
                    words.front());
  }
  if (words.size() < 2) throw UserError("unibench {} needs all, Suite or Suite/Name", command);

  std::vector<UnibenchEntry> entries;
  for (const std::string& name : std::span(words).subspan(1)) {
    std::ranges::copy(select_unibench(name), std::back_inserter(entries));
  }
  Context context = flags.context(invocation);
  if (backend.empty() && command != "clean")
    backend = best_unibench_backend(entries.front(), request, context);
  request.backends = {backend};
  bool all_passed = true;
  for (const UnibenchEntry& entry : entries) {
    all_passed = actions.at(command)(entry, request, context) && all_passed;
  }
  return all_passed ? exit_status::success : exit_status::case_failed;
}

}  // namespace paceline

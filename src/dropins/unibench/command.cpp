// `paceline unibench`: UniBench's commands, as jobs for the built-in PolyBench and Parboil.
#include <algorithm>
#include <span>

#include "backends/backend.hpp"
#include "commands/commands.hpp"
#include "dropins/unibench/names.hpp"
#include "model/error.hpp"
#include "pipeline/execute/dispatch.hpp"
#include "request/context.hpp"
#include "suite/column.hpp"

namespace paceline {
namespace {

struct UnibenchOutcome {
  std::vector<Result> failures;  // if there are any, nothing below is known
  std::string device;
  double device_seconds = 0;  // with the transfers
  double cpu_seconds = 0;
  std::int64_t mismatches = 0;  // of the device's answer and of the CPU's, against the reference
};

Column unibench_device_column(const Request& request) {
  const Columns columns = parse_columns(request.backends);
  if (columns.size() != 1) throw UserError("unibench runs on one back end; give -b one name");
  const Column& column = columns.front();
  return {column.backend, column.variant.empty() ? portable_variant : column.variant};
}

// UniBench counts the elements that differ by more than a percentage, and fails no program.
Settings mismatch_rule(const UnibenchEntry& entry) {
  return {{"count_mismatches", "1"},
          {"float_relative", fmt::format("{}", entry.threshold_percent / 100)},
          {"integer_relative", "0"}};
}

Request unibench_request(const UnibenchEntry& entry, Request request) {
  const Column device = unibench_device_column(request);
  request.whats = {entry.benchmark};
  request.place = entry.suite + "/" + entry.name;
  request.harness_options = mismatch_rule(entry);
  request.backends = {device.backend + ":" + device.variant,
                      fmt::format("{}:{}", reference_backend().name, portable_variant)};
  if (request.size.empty()) request.params = entry.params;
  request.params.emplace_back("type=f32");
  return request;
}

std::vector<Result> results_of(const Job& job, Context& context) {
  if (addresses_of(job.request.remote).size() > 1) throw UserError("this command takes one --on");
  std::vector<Result> results;
  const auto collect = [&](const Event& event) {
    on_event(
        event, [&](const event::Prepared& prepared) { results = prepared.failures; },
        [&](const event::Measured& measured) { results.push_back(measured.result); },
        [&](const event::Note& note) { context.console().note(note.text); });
  };
  dispatch_unstored(job, collect, context);
  return results;
}

double metric_or_zero(const Result& result, const std::string& name) {
  const Metric* metric = result.metric(name);
  return metric ? metric->value : 0;
}

// `request` has one back end, and the options. These give what failed.
std::vector<Result> compile_unibench(const UnibenchEntry& entry, const Request& request,
                                     Context& context) {
  return results_of({unibench_request(entry, request), BuildWork{}}, context);
}

UnibenchOutcome run_unibench(const UnibenchEntry& entry, const Request& request, Context& context) {
  UnibenchOutcome outcome;
  for (const Result& result : results_of({unibench_request(entry, request)}, context)) {
    if (result.status != Status::ok) {
      outcome.failures.push_back(result);
      continue;
    }
    for (const std::string& flag : texts_of(result.doubts)) {
      context.console().warn(result.id.name() + ": " + flag);
    }
    const Column column{result.id.backend, result.id.variant};
    const double seconds = result.metrics.front().value;
    outcome.mismatches += static_cast<std::int64_t>(metric_or_zero(result, "mismatches"));
    if (column == Column{reference_backend().name, portable_variant}) outcome.cpu_seconds = seconds;
    if (column != unibench_device_column(request)) continue;
    outcome.device = result.device;
    outcome.device_seconds =
        metric_or_zero(result, "upload") + seconds + metric_or_zero(result, "download");
  }
  return outcome;
}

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
  context.console().note("device: " + outcome.device);
  print_result(
      fmt::format("<< {} >>\nGPU Runtime: {:.6f}s\nCPU Runtime: {:.6f}s\n"
                  "Non-Matching CPU-GPU Outputs Beyond Error Threshold of {:4.2f} Percent: {}\n",
                  entry.title, outcome.device_seconds, outcome.cpu_seconds, entry.threshold_percent,
                  outcome.mismatches));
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
  flags.text("-b,--backend NAME", backend, "of GPU Runtime (omp-target; with -mali, opencl)");
  add_option(flags, request, "size", "mini, small, medium, large or extralarge (UniBench's)");
  add_options(flags, request, {OptionSet::toolchain, OptionSet::revision});
  add_budget_option(flags, request, "measuring time for each benchmark (about 2 s)");
  add_options(flags, request, {OptionSet::measuring, OptionSet::remote});
  Strings arguments = invocation.arguments;
  const bool is_on_phone = take_unibench_switches(arguments);
  if (!flags.parse(arguments)) return exit_status::success;
  if (is_on_phone && request.remote.on.empty()) request.remote.on = {"adb://"};
  if (backend.empty()) backend = is_on_phone ? "opencl" : "omp-target";
  request.backends = {backend};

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
  bool all_passed = true;
  for (const UnibenchEntry& entry : entries) {
    all_passed = actions.at(command)(entry, request, context) && all_passed;
  }
  return all_passed ? exit_status::success : exit_status::case_failed;
}

}  // namespace paceline

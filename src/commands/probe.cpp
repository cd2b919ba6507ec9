// `paceline probe`: measures each device's ceilings, and stores them for `run`.
#include <algorithm>

#include "analysis/probe_readings.hpp"
#include "backends/backend.hpp"
#include "commands/commands.hpp"
#include "output/tables/run_findings.hpp"
#include "pipeline/record/run_recorder.hpp"
#include "request/context.hpp"

namespace paceline {
namespace {

// Each case on a device costs seconds of set-up, so those that cannot raise a ceiling are left out.
Strings needless_probe_cases() {
  Strings patterns;
  for (const Backend& backend : all_backends()) {
    const auto add = [&](const char* cases) {
      patterns.push_back(
          fmt::format("{}.*@{}{}", cases, backend.name, backend.has_device() ? "" : "$"));
    };
    if (backend.has_threads) add("latency");
    if (backend.is_gpu()) {
      add("level=(L3|L.*pattern=(add|accumulate|update)|memory/pattern=(copy|accumulate|update))");
    } else if (backend.has_device()) {
      add("(level=L|pattern=(copy|accumulate|update))");
    }
  }
  return patterns;
}

}  // namespace

int probe_command(const Invocation& invocation) {
  Request request;
  Outputs outputs;
  CommandFlags flags(
      "paceline probe",
      "Measure each device's ceilings. From then on, `run` shows each case's share of them.",
      "paceline probe -b omp,cuda");
  add_option(flags, request, "backends", "serial,omp,cuda (all that work here)");
  add_option(flags, request, "threads");
  add_options(flags, request, {OptionSet::toolchain});
  add_budget_option(flags, request, "measuring time for all cases (0.2 s each)");
  add_options(flags, request, {OptionSet::measuring, OptionSet::remote});
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context = flags.context(invocation);
  request.whats = {probe_name, "overhead/completion/kernels=1,256/order=in"};
  request.excludes = needless_probe_cases();
  const auto [run, ending] =
      record_run(new_run({request, RunWork{.is_probe = true}}, probe_name, context));
  if (outputs.format == Format::table) {
    write_outputs({{run}}, outputs, probe_summary(run, style_for(STDOUT_FILENO)));
  } else {
    write_outputs({{run}}, outputs);
  }
  if (!run.about.complete) return unfinished_status(ending);
  const bool failed = std::ranges::any_of(run.results, &Result::is_failure);
  return failed ? exit_status::case_failed : exit_status::success;
}

}  // namespace paceline

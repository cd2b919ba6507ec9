#include <algorithm>

#include "commands/commands.hpp"
#include "commands/probe_job.hpp"
#include "output/tables/probe_report.hpp"

namespace paceline {

int probe_command(const Invocation& invocation) {
  Request request;
  std::string workdir;
  Outputs outputs;
  Flags flags(
      "paceline probe",
      "Measure each device's ceilings. From then on, `run` shows each case's share of them.",
      "paceline probe -b omp,cuda");
  add_workdir_option(flags, workdir);
  flags.list("-b,--backend LIST", request.backends, "serial,omp,cuda (all that work here)");
  flags.text("--threads LIST", request.threads,
             "thread counts for omp (the cores that it may use)");
  add_toolchain_options(flags, request);
  add_budget_option(flags, request, "measuring time for all cases (0.2 s each)");
  add_measuring_options(flags, request);
  add_remote_options(flags, request);
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context(workdir, invocation.command_line);
  const Run run = probe_devices(request, context);
  if (outputs.format == Format::table) {
    write_outputs({{run}}, outputs, probe_summary(run, style_for(STDOUT_FILENO)));
  } else {
    write_outputs({{run}}, outputs);
  }
  if (!run.about.complete) return unfinished_status(context.ending);
  const bool failed = std::ranges::any_of(run.results, &Result::is_failure);
  return failed ? exit_status::case_failed : exit_status::success;
}

}  // namespace paceline

#include "commands/commands.hpp"
#include "commands/list_job.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

int list_command(const Invocation& invocation) {
  Request request{.program_arguments = invocation.program_arguments};
  std::string workdir;
  bool as_cases = false;
  Format format = Format::table;
  Flags flags("paceline list", "List benchmarks with their parameters, sizes and back ends.",
              "paceline list stream --cases -b omp");
  flags.operands("WHAT", request.whats, whats_help);
  add_workdir_option(flags, workdir);
  flags.toggle("--cases", as_cases, "a line for each case, with its name");
  add_selection_options(flags, request);
  add_build_options(flags, request);
  add_table_or_json_option(flags, format);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (request.whats.empty()) request.whats = default_whats({"all"});

  Context context(workdir, invocation.command_line);
  std::vector<Result> failures;
  print_result(list_benchmarks(request, as_cases, format, context, failures));
  return report_failures(failures, context.console());
}

}  // namespace paceline

#include "commands/commands.hpp"
#include "output/tables/terminal_text.hpp"
#include "pipeline/prepare/workload.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

int build_command(const Invocation& invocation) {
  Request request{.program_arguments = invocation.program_arguments};
  CommandFlags flags(
      "paceline build",
      "Build benchmarks, and print each program's path. A back end named with -b needs no device.",
      "paceline build saxpy.cpp -b cuda --cudaflags -arch=sm_90");
  flags.operands("WHAT", request.whats, whats_help);
  add_options(flags, request, {OptionSet::cases, OptionSet::toolchain, OptionSet::revision});
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (request.whats.empty()) request.whats = default_whats({"all"});

  Context context = flags.context(invocation);
  const Workload workload = prepare_workloads({request}, context, Purpose::building).front();
  std::set<std::size_t> printed;
  for (const Task& task : workload.tasks) {
    if (!printed.insert(task.program).second) continue;
    const std::string program = shell_line(workload.programs[task.program].command.argv);
    print_result(printable(task.id.benchmark + "@" + task.id.column() + "  " + program) + "\n");
  }
  return report_failures(workload.failures, context.console());
}

}  // namespace paceline

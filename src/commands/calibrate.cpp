#include "commands/calibrate_job.hpp"
#include "commands/commands.hpp"

namespace paceline {

int calibrate_command(const Invocation& invocation) {
  Request request;
  std::string workdir;
  Format format = Format::table;
  Flags flags("paceline calibrate",
              "Count this machine's false alarms, and time how long it takes to see 1%, 2% and 5%.",
              "paceline calibrate --budget 2min");
  add_workdir_option(flags, workdir);
  flags.text("--cxx COMPILER", request.build.cxx, "the C++ compiler ($CXX, else c++)");
  add_budget_option(flags, request, "measuring time for all of it (60)");
  add_table_or_json_option(flags, format);
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context(workdir, invocation.command_line);
  print_result(render_calibration(calibrate(request, context), format, style_for(STDOUT_FILENO)));
  return exit_status::success;
}

}  // namespace paceline

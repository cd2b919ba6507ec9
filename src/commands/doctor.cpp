#include "commands/commands.hpp"
#include "commands/doctor_job.hpp"

namespace paceline {

int doctor_command(const Invocation& invocation) {
  Request request;
  std::string workdir;
  Format format = Format::table;
  Flags flags("paceline doctor",
              "Show the toolchains and devices found, and how to get each one that is missing.",
              "paceline doctor --cxx clang++-19");
  add_workdir_option(flags, workdir);
  add_toolchain_options(flags, request);
  add_table_or_json_option(flags, format);
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context(workdir, invocation.command_line);
  print_result(render_diagnoses(diagnose(request, context), format));
  return exit_status::success;
}

}  // namespace paceline

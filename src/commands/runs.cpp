#include "commands/commands.hpp"
#include "model/error.hpp"
#include "output/exports/output.hpp"
#include "pipeline/record/records.hpp"

namespace paceline {

int runs_command(const Invocation& invocation) {
  Strings operands;
  Format format = Format::table;
  CommandFlags flags("paceline runs", "List the stored runs, remove some, or rename one.",
                     "paceline runs rm baseline~2 last");
  flags.operands("ACTION", operands, "rm RUN..., or rename RUN NAME");
  flags.each(
      "--format NAME", [&](const std::string& name) { format = parse_format(name); },
      "table, json, csv or md");
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (format >= Format::gbench) throw UserError("--format: runs has table, json, csv and md");

  Context context = flags.context(invocation);
  if (operands.empty()) {
    print_result(render_runs(stored_runs(context), format, style_for(STDOUT_FILENO)));
  } else if (operands.front() == "rm" && operands.size() > 1) {
    print_result("removed " +
                 counted(remove_runs({operands.begin() + 1, operands.end()}, context), "run") +
                 "\n");
  } else if (operands.front() == "rename" && operands.size() == 3) {
    print_result(fmt::format("saved run {} as {}\n", rename_run(operands[1], operands[2], context),
                             operands[2]));
  } else {
    throw UserError(
        "write `paceline runs` to list them, `paceline runs rm RUN...` to remove some, or "
        "`paceline runs rename RUN NAME`");
  }
  return exit_status::success;
}

}  // namespace paceline

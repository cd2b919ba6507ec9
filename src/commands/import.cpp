#include "commands/commands.hpp"
#include "model/error.hpp"
#include "pipeline/record/records.hpp"

namespace paceline {

int import_command(const Invocation& invocation) {
  Strings files;
  std::string name;
  CommandFlags flags(
      "paceline import",
      "Store result files, paceline's or other tools', under a name. Each keeps its own date.",
      "paceline import nightly/*.json --save baseline");
  flags.operands("FILE", files, "recognised by its content; or a folder of .json files");
  add_save_option(flags, name);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (files.empty() || name.empty())
    throw UserError("import needs files and a name: paceline import FILE... --save NAME");

  Context context = flags.context(invocation);
  print_result(
      fmt::format("saved {} as {}\n", counted(import_files(files, name, context), "run"), name));
  return exit_status::success;
}

}  // namespace paceline

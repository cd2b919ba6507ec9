#include "commands/commands.hpp"
#include "commands/init_job.hpp"
#include "model/error.hpp"

namespace paceline {

int init_command(const Invocation& invocation) {
  Strings names;
  std::string workdir;
  Flags flags("paceline init", "Write NAME.cpp, a benchmark to start from.", "paceline init blur");
  flags.operands("NAME", names, "of the benchmark and its file");
  add_workdir_option(flags, workdir);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (names.size() != 1) throw UserError("init needs one name, as in `paceline init blur`");

  const std::string file = write_starter(names.front());
  print_result(fmt::format("wrote {}; try: {}\n", file, shell_line({"paceline", "run", file})));
  return exit_status::success;
}

}  // namespace paceline

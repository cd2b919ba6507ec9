#include "cli/commands.hpp"
#include "jobs/records.hpp"

namespace paceline {

int show_command(const Invocation& invocation) {
  Strings references;
  std::string workdir;
  Outputs outputs;
  Flags flags("paceline show", "Print or export stored runs, comparisons and result files.",
              "paceline show baseline~1 -o before.csv");
  flags.operands("RUN", references, "a saved name, NAME~2, last, a run's number, or a file (last)");
  add_workdir_option(flags, workdir);
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (references.empty()) references = {"last"};

  Context context(workdir, invocation.command_line);
  std::vector<Record> records;
  for (const std::string& reference : references) {
    for (Record& record : load_records(reference, context)) records.push_back(std::move(record));
  }
  write_outputs(records, outputs);
  return exit_status::success;
}

}  // namespace paceline

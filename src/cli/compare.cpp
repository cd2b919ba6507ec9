#include "cli/commands.hpp"
#include "jobs/records.hpp"
#include "model/error.hpp"

namespace paceline {

int compare_command(const Invocation& invocation) {
  Strings references;
  std::string workdir;
  Outputs outputs;
  VerdictOptions verdicts;
  Flags flags("paceline compare",
              "Compare stored runs or result files. They are unpaired: `paceline ab` is surer.",
              "paceline compare baseline last --fail-on slower");
  flags.operands("RUN", references, "BASE, then each NEW: a saved name, NAME~2, last, or a file");
  add_workdir_option(flags, workdir);
  add_verdict_options(flags, verdicts);
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (references.size() < 2)
    throw UserError("compare needs a base and a new run, as in `paceline compare baseline last`");

  Context context(workdir, invocation.command_line);
  const Baseline baseline = load_baseline(references.front(), context, verdicts.judging.metric);
  std::vector<Record> comparisons;
  for (std::size_t i = 1; i < references.size(); ++i) {
    comparisons.emplace_back(
        compare_with(baseline, load_run(references[i], context), references[i], verdicts.judging));
  }
  write_outputs({comparisons}, outputs);
  return verdict_status(comparisons, verdicts, context.console());
}

}  // namespace paceline

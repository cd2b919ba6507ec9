#include "commands/commands.hpp"
#include "commands/gate.hpp"
#include "model/error.hpp"
#include "pipeline/record/records.hpp"

namespace paceline {

int compare_command(const Invocation& invocation) {
  Strings references;
  Outputs outputs;
  VerdictOptions verdicts;
  CommandFlags flags(
      "paceline compare",
      "Compare stored runs or result files. They are unpaired: `paceline ab` is surer.",
      "paceline compare baseline last --fail-on slower");
  flags.operands("RUN", references, "BASE, then each NEW: a saved name, NAME~2, last, or a file");
  add_verdict_options(flags, verdicts);
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  if (references.size() < 2)
    throw UserError("compare needs a base and a new run, as in `paceline compare baseline last`");

  Context context = flags.context(invocation);
  const Baseline baseline = load_baseline(references.front(), context);
  std::vector<Record> comparisons;
  for (std::size_t i = 1; i < references.size(); ++i) {
    const Run run = load_run(references[i], context);
    comparisons.emplace_back(compare_with(fit_baseline(baseline, run, verdicts.judging, context),
                                          run, references[i], verdicts.judging));
  }
  write_outputs({comparisons}, outputs);
  return gate_status(comparisons, verdicts, context.console());
}

}  // namespace paceline

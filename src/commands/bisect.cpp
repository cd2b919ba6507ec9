#include "commands/commands.hpp"
#include "model/error.hpp"
#include "output/tables/terminal_text.hpp"
#include "pipeline/record/verdict_recorder.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

int bisect_command(const Invocation& invocation) {
  Request request{.allows_commands = true};
  BisectWork what;
  Strings operands;
  Outputs outputs;
  VerdictOptions verdicts;
  CommandFlags flags(
      "paceline bisect",
      "Find the commit that made a case slower. Commits that do not build are skipped.",
      "paceline bisect v1.2 HEAD mylib/parse\n"
      "         paceline bisect v1 v2 saxpy.cpp --repo ../cc --build make --cxx '{repo}/bin/c++'");
  flags.operands("OPERAND", operands, "GOOD BAD WHAT...");
  flags.text("--repo DIR", what.repository,
             "bisect this repository; {repo} stands for its checkout");
  flags.text("--build CMD", what.build_command, "the shell command that builds it");
  add_verdict_options(flags, verdicts);
  add_options(flags, request, {OptionSet::cases, OptionSet::toolchain});
  add_budget_option(flags, request, "measuring time for each step (5 s a case)");
  add_options(flags, request, {OptionSet::measuring, OptionSet::commands, OptionSet::remote});
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  complete_request(request, invocation);
  request.whats =
      operands.size() > 2 ? Strings(operands.begin() + 2, operands.end()) : default_whats({});
  if (operands.size() < 2 || request.whats.empty()) {
    throw UserError("bisect needs two revisions and a benchmark: paceline bisect GOOD BAD WHAT");
  }
  what.good = operands[0];
  what.bad = operands[1];

  Context context = flags.context(invocation);
  const auto [outcome, ending] = record_bisection({request, what, verdicts}, context);
  write_outputs({{outcome.comparison}}, outputs);
  if (outputs.format == Format::table) {
    print_result("\n" + join(printable_lines(outcome.conclusion), "\n") + "\n");
  } else {
    context.console().note(outcome.conclusion);
  }
  if (ending != Ending::finished) return unfinished_status(ending);
  return verdict_status({outcome.comparison}, verdicts, context.console());
}

}  // namespace paceline

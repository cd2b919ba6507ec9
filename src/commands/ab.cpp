#include "commands/commands.hpp"
#include "model/error.hpp"
#include "pipeline/record/verdict_recorder.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

int ab_command(const Invocation& invocation) {
  Request request{.allows_commands = true};
  std::string save_name;
  Strings base_settings;
  Strings next_settings;
  std::optional<std::string> resume;
  Outputs outputs;
  VerdictOptions verdicts;
  CommandFlags flags(
      "paceline ab", "Say, with a known error rate, whether the new side is slower than the base.",
      "paceline ab old/bench new/bench\n         paceline ab --base rev=main --new rev=. "
      "--fail-on slower");
  flags.operands("WHAT", request.whats,
                 "two benchmarks, files or commands; or any number under two settings");
  flags.list("--base KEY=VALUE", base_settings,
             "rev, cxx, cxxflags, cc, cflags, cudaflags, link, sycl, ur, adapter,");
  flags.list("--new KEY=VALUE", next_settings,
             "device, backend, variant, entry, threads, env.NAME, p.NAME or cmake.NAME");
  add_verdict_options(flags, verdicts);
  add_options(flags, request, {OptionSet::cases, OptionSet::toolchain, OptionSet::revision});
  add_budget_option(flags, request, "measuring time for all cases (5 s each)");
  add_options(flags, request, {OptionSet::measuring, OptionSet::commands});
  add_resume_options(flags, request, resume);
  add_options(flags, request, {OptionSet::remote});
  add_save_option(flags, save_name);
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  Strings prepares;
  if (request.typed.count("--prepare") == 2) {
    const auto first = request.typed.lower_bound("--prepare");
    prepares = {first->second, std::next(first)->second};
    request.typed.erase("--prepare");
    request.prepare.clear();
  }
  complete_request(request, invocation);
  if (request.whats.empty() && !resume) request.whats = default_whats({});
  if (request.whats.empty() && !resume) {
    throw UserError("ab needs something to compare, and there is no paceline.toml here{}",
                    manifest_advice("."));
  }

  Sides sides;
  if (!request.whats.empty() || !base_settings.empty() || !next_settings.empty())
    sides = make_sides(request, base_settings, next_settings);
  if (!prepares.empty()) {
    sides.base.request.prepare = prepares[0];
    sides.next.request.prepare = prepares[1];
  }

  Context context = flags.context(invocation);
  Job job{request, AbWork{sides}, verdicts};
  std::optional<Unfinished> unfinished;
  if (resume) job = unfinished.emplace(find_unfinished(*resume, job, context)).resumption.job;
  const auto [comparison, ending] =
      record_comparison(unfinished ? Recording(std::move(*unfinished), save_name, context)
                                   : new_comparison(job, save_name, context));

  if (ending != Ending::detached || !comparison.cases.empty())
    write_outputs({{comparison}}, outputs);
  if (!comparison.about.complete) return unfinished_status(ending);
  return verdict_status({comparison}, job.verdicts, context.console());
}

}  // namespace paceline

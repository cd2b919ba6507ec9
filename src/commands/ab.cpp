#include "commands/commands.hpp"
#include "model/error.hpp"
#include "pipeline/record/verdict_recorder.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {

int ab_command(const Invocation& invocation) {
  Request request{.allows_commands = true};
  std::string workdir;
  std::string save_name;
  Strings base_settings;
  Strings next_settings;
  Strings prepares;
  std::optional<std::string> resume;
  Outputs outputs;
  VerdictOptions verdicts;
  Flags flags("paceline ab",
              "Say, with a known error rate, whether the new side is slower than the base.",
              "paceline ab old/bench new/bench\n         paceline ab --base rev=main --new rev=. "
              "--fail-on slower");
  flags.operands("WHAT", request.whats,
                 "two benchmarks, files or commands; or any number under two settings");
  add_workdir_option(flags, workdir);
  flags.list("--base KEY=VALUE", base_settings,
             "rev, cxx, cxxflags, cc, cflags, cudaflags, link, sycl, ur, adapter,");
  flags.list("--new KEY=VALUE", next_settings,
             "device, backend, variant, entry, threads, env.NAME, p.NAME or cmake.NAME");
  add_verdict_options(flags, verdicts);
  add_selection_options(flags, request);
  add_build_options(flags, request);
  add_budget_option(flags, request, "measuring time for all cases (5 s each)");
  add_measuring_options(flags, request);
  add_command_options(flags, request, prepares);
  add_resume_options(flags, request, resume);
  add_remote_options(flags, request);
  add_save_option(flags, save_name);
  add_output_options(flags, outputs);
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  const bool prepares_each = prepares.size() == 2;
  complete_request(request, prepares_each ? Strings{} : prepares, invocation);
  if (request.whats.empty() && !resume) request.whats = default_whats({});
  if (request.whats.empty() && !resume) {
    throw UserError("ab needs something to compare, and there is no paceline.toml here{}",
                    manifest_advice("."));
  }

  Errand errand{.kind = Errand::Kind::ab,
                .request = request,
                .judging = verdicts.judging,
                .fail_on = verdicts.fail_on};
  if (!request.whats.empty() || !base_settings.empty() || !next_settings.empty())
    errand.sides = make_sides(request, base_settings, next_settings);
  if (prepares_each) {
    errand.sides.base.request.prepare = prepares[0];
    errand.sides.next.request.prepare = prepares[1];
  }
  Context context(workdir, invocation.command_line);
  std::optional<Unfinished> unfinished;
  if (resume) {
    verdicts.fail_on =
        unfinished.emplace(find_unfinished(*resume, errand, context)).resumption.errand.fail_on;
  }
  const Comparison comparison = unfinished
                                    ? resume_comparison(std::move(*unfinished), save_name, context)
                                    : compare_sides(errand, save_name, context);
  if (context.ending != Ending::detached || !comparison.cases.empty())
    write_outputs({{comparison}}, outputs);
  if (!comparison.about.complete) return unfinished_status(context.ending);
  return verdict_status({comparison}, verdicts, context.console());
}

}  // namespace paceline

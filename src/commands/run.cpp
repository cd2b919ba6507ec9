#include <fmt/format.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "commands/gate.hpp"
#include "model/grouping.hpp"
#include "pipeline/record/run_recorder.hpp"
#include "pipeline/resolve/operands.hpp"

namespace paceline {
namespace {

// The user asked for a back end by name, and every case on it was skipped.
bool leaves_backend_unmeasured(const Run& run, const Request& request) {
  for (const Column& column : parse_columns(request.backends)) {
    const auto is_measured = [&](const Result& result) {
      return result.status == Status::ok && column.covers({result.id.backend, result.id.variant});
    };
    const auto is_on_it = [&](const Result& result) { return result.id.backend == column.backend; };
    if (std::ranges::any_of(run.results, is_on_it) &&
        std::ranges::none_of(run.results, is_measured))
      return true;
  }
  return false;
}

// What `run` does without operands.
Strings tour_whats() {
  return {"stream/triad/n=1Ki,16Mi/type=f64", "reduction/loaded/n=32/type=f32",
          "polybench/gemm/n=256/type=f32"};
}

std::string audit_summary(const Run& run) {
  std::size_t spoilings = 0;
  std::size_t audited = 0;
  std::size_t without_output = 0;
  for (const Result& result : run.results) {
    if (result.status != Status::ok) continue;
    spoilings += result.spoilings.value_or(0);
    ++(result.spoilings > 0 ? audited : without_output);
  }
  std::string text = fmt::format("audit: caught {} in {}", counted(spoilings, "spoiling"),
                                 counted(audited, "case"));
  if (without_output > 0) {
    text += fmt::format("; {} had no array to spoil", counted(without_output, "case"));
  }
  return text;
}

}  // namespace

int run_command(const Invocation& invocation) {
  Request request;
  std::string save_name;
  std::optional<std::string> resume;
  Outputs outputs;
  VerdictOptions verdicts;
  CommandFlags flags(
      "paceline run",
      "Build, check and time benchmarks. Without WHAT: ./paceline.toml, or a short tour.",
      "paceline run stream/triad saxpy.cpp -b serial,omp -p n=1Ki..16Mi:x4");
  flags.operands("WHAT", request.whats, whats_help);
  add_options(flags, request, {OptionSet::cases, OptionSet::toolchain, OptionSet::revision});
  add_budget_option(flags, request, "measuring time for all cases (1 s each, up to 30 s)");
  add_options(flags, request, {OptionSet::measuring});
  add_options(flags, request, {OptionSet::checking});
  add_resume_options(flags, request, resume);
  add_options(flags, request, {OptionSet::remote, OptionSet::commands});
  add_save_option(flags, save_name);
  add_output_options(flags, outputs);
  add_verdict_options(flags, verdicts);
  flags.list("--compare RUN", verdicts.compares, "compare with a stored run or a file (baseline)");
  if (!flags.parse(invocation.arguments)) return exit_status::success;
  complete_request(request, invocation);
  request.once = request.once || request.sanitize;
  if (request.whats.empty() && !resume) request.whats = default_whats(tour_whats());

  Context context = flags.context(invocation);
  Job job{request, RunWork{}, verdicts};
  std::optional<Unfinished> unfinished;
  if (resume) job = unfinished.emplace(find_unfinished(*resume, job, context)).resumption.job;
  RunJudge judge(!job.request.once || !job.verdicts.fail_on.empty(), job.verdicts, context);
  const auto [run, ending] = record_run(
      unfinished ? Recording(std::move(*unfinished), save_name, context)
                 : new_run(job, save_name, context),
      [&](Run& finished) { judge.judge(finished); },
      [&](const Run& planned) { require_reference_column(pointers_to(planned.results), outputs); });

  if (ending != Ending::detached || !run.results.empty())
    write_outputs({{run}, judge.comparisons()}, outputs);

  if (!run.about.complete) return unfinished_status(ending);
  require_reference_column(pointers_to(run.results), outputs);
  if (request.harness_options.contains("audit")) context.console().note(audit_summary(run));
  if (std::ranges::any_of(run.results, &Result::bad_input)) return exit_status::bad_input;
  const int status = judge.status();
  const bool failed = std::ranges::any_of(run.results, &Result::is_failure) ||
                      leaves_backend_unmeasured(run, request);
  return failed ? exit_status::case_failed : status;
}

}  // namespace paceline

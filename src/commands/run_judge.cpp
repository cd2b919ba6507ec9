#include "commands/run_judge.hpp"

#include "model/error.hpp"

namespace paceline {
namespace {

constexpr const char* rejected_suffix = "-rejected";

}  // namespace

RunJudge::RunJudge(bool wants_default, const VerdictOptions& options, Context& context)
    : options_(&options), context_(&context), is_asked_(!options.compares.empty()) {
  for (const std::string& name : options.compares)
    baselines_.push_back(load_baseline(name, context));
  if (auto unasked = wants_default && !is_asked_ ? default_baseline(context) : std::nullopt)
    baselines_.push_back(std::move(*unasked));
  if (!options.fail_on.empty() && baselines_.empty()) {
    context.console().warn(
        "--fail-on has nothing to judge: there is no baseline, and no --compare");
  }
}

void RunJudge::judge(Run& run) {
  bool is_rejected = false;
  try {
    for (const Baseline& baseline : baselines_) is_rejected |= rejects(baseline, run);
  } catch (const UserError&) {
    error_ = std::current_exception();
    is_rejected = !options_->fail_on.empty() && run.about.name == baseline_name;
  }
  if (!is_rejected) return;
  wanted_name_ = std::exchange(run.about.name, run.about.name + rejected_suffix);
}

int RunJudge::status() const {
  Console& console = context_->console();
  if (!wanted_name_.empty()) {
    const std::string name = wanted_name_ + rejected_suffix;
    console.note(fmt::format(
        "this run did not pass --fail-on, so it is saved as {}; to accept the change, run `{}`",
        name, shell_line({"paceline", "runs", "rename", name, wanted_name_})));
  }
  if (error_) std::rethrow_exception(error_);
  return gate_status(comparisons_, *options_, console);
}

// Whether the run must not take the place of a run that gates compare with.
bool RunJudge::rejects(const Baseline& baseline, const Run& run) {
  const Judging& judging = options_->judging;
  Comparison comparison =
      compare_with(fit_baseline(baseline, run, judging, *context_), run, "this run", judging);
  const bool trips = trips_gate(comparison, *options_);
  if (is_asked_ || trips || is_worth_showing(comparison))
    comparisons_.emplace_back(std::move(comparison));
  return trips && (run.about.name == baseline_name ||
                   (!baseline.lineage.empty() && run.about.name == baseline.run.about.name));
}

// A baseline that nobody named may be of quite other cases, which are then left out.
bool RunJudge::is_worth_showing(Comparison& comparison) const {
  if (options_->fail_on.empty()) {
    std::erase_if(comparison.cases, [](const CaseVerdict& each) {
      return each.verdict == Verdict::added || each.verdict == Verdict::removed;
    });
  } else if (!has_common_case(comparison)) {
    context_->console().warn("--fail-on has nothing to judge: no baseline has any of these cases");
  }
  return has_common_case(comparison);
}

}  // namespace paceline

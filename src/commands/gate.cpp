#include "commands/gate.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace paceline {
namespace {

constexpr const char* rejected_suffix = "-rejected";

bool trips_gate(const Comparison& comparison, const VerdictOptions& options) {
  return std::ranges::any_of(options.fail_on,
                             [&](Verdict verdict) { return comparison.count(verdict) > 0; });
}

bool has_common_case(const Comparison& comparison) {
  return comparison.count(Verdict::added) + comparison.count(Verdict::removed) <
         comparison.cases.size();
}

}  // namespace

int gate_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                Console& console) {
  const int status = verdict_status(comparisons, options, console);
  if (status != exit_status::success || options.fail_on.empty()) return status;
  for (const Record& record : comparisons) {
    const auto& comparison = std::get<Comparison>(record);
    if (has_common_case(comparison)) continue;
    throw UserError(
        "--fail-on has nothing to judge: {} and {} have no case in common; `paceline show` lists "
        "each one's",
        comparison.base.label, comparison.next.label);
  }
  return status;
}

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

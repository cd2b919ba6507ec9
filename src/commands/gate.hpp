// What --fail-on makes of a comparison of stored runs.
#pragma once

#include <exception>

#include "commands/options.hpp"
#include "commands/outputs.hpp"
#include "pipeline/record/baseline.hpp"

namespace paceline {

// As `verdict_status`, but a gate that had nothing to judge throws UserError, and does not pass.
int gate_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                Console& console);

// Judges a finished run before it is stored as such, so that a run that trips --fail-on is never
// the baseline of its retry.
class RunJudge {
 public:
  // Before measuring: a wrong name costs nothing then, and this run is not its own baseline.
  // Without --compare, it takes the default baseline if that is wanted.
  RunJudge(bool wants_default, const VerdictOptions& options, Context& context);

  // May give the run another name.
  void judge(Run& run);

  const std::vector<Record>& comparisons() const { return comparisons_; }

  // The exit status. What kept the run from being judged is thrown here, once it has been shown.
  int status() const;

 private:
  bool rejects(const Baseline& baseline, const Run& run);
  bool is_worth_showing(Comparison& comparison) const;

  const VerdictOptions* options_;
  Context* context_;
  bool is_asked_;
  std::vector<Baseline> baselines_;
  std::vector<Record> comparisons_;
  std::string wanted_name_;  // of a run that was rejected
  std::exception_ptr error_;
};

}  // namespace paceline

#include "jobs/ab_job.hpp"

#include <algorithm>

#include "hosts/local.hpp"
#include "model/error.hpp"
#include "report/live_intervals.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

class VerdictBoard : public Listener {
 public:
  VerdictBoard(const Plan& plan, Comparison& comparison, Console& console, OnVerdict on_final)
      : plan_(&plan),
        comparison_(&comparison),
        console_(&console),
        on_final_(std::move(on_final)),
        is_final_(plan.pairs.size()) {
    for (const Pair& pair : plan.pairs) comparison.cases.push_back({.id = pair.next.id});
  }

  void on_machine(const Machine& machine) override {
    comparison_->about.machines[local_machine] = machine;
  }
  void on_start(std::size_t index) override {
    checking_ = plan_->pairs.at(index).next.id.name();
    on_wait();
  }
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override {
    comparison_->cases.at(index) = verdict;
    if (verdict.rounds > 0) checking_.clear();
    if (final) close(index);
    on_wait();
  }
  void on_warning(const std::string& text) override {
    console_->warn(text);
    comparison_->warnings.push_back(text);
  }

  void on_wait() override {
    if (!console_->is_due()) return;
    const std::vector<CaseVerdict>& cases = comparison_->cases;
    const auto [spent, wanted] = seconds_spent_and_wanted();
    const std::string detail = checking_.empty()
                                   ? fmt::format("{} of {} decided", decided_, cases.size())
                                   : "checking " + checking_;
    console_->progress(
        spent, wanted, detail,
        live_lines(cases, comparison_->margin, Console::style(), Console::spare_lines()));
  }

  // After Ctrl-C, the open cases stand as they are.
  void close_all() {
    for (std::size_t index = 0; index < is_final_.size(); ++index) {
      if (!is_final_[index]) close(index);
    }
  }

 private:
  void close(std::size_t index) {
    is_final_[index] = true;
    ++decided_;
    if (on_final_) on_final_(comparison_->cases[index]);
  }

  std::pair<double, double> seconds_spent_and_wanted() const {
    const double budget = plan_->budget > 0
                              ? plan_->budget
                              : default_seconds_per_pair * static_cast<double>(is_final_.size());
    double spent = 0;
    double more = 0;
    for (std::size_t index = 0; index < is_final_.size(); ++index) {
      const CaseVerdict& verdict = comparison_->cases[index];
      if (verdict.seconds > 0) spent += verdict.seconds;
      if (!is_final_[index]) more += verdict.seconds_needed >= 0 ? verdict.seconds_needed : budget;
    }
    return {spent, spent < budget ? std::min(budget, spent + more) : spent + more};
  }

  const Plan* plan_;
  Comparison* comparison_;
  Console* console_;
  OnVerdict on_final_;
  std::vector<bool> is_final_;
  std::size_t decided_ = 0;
  std::string checking_;
};

// A record has one toolchain, the new side's; the base side keeps what differs.
Settings with_own_toolchain(Settings settings, const Settings& own, const Settings& other) {
  for (const auto& [key, value] : own) {
    if (!other.contains(key) || other.at(key) != value) settings["toolchain." + key] = value;
  }
  return settings;
}

}  // namespace

Comparison comparison_header(const Sides& sides, const Workload& base, const Workload& next,
                             const Matchup& matchup, Context& context) {
  Comparison header{.about = context.provenance(sides.next.request, ""),
                    .paired = true,
                    .base = sides.base.side,
                    .next = sides.next.side,
                    .warnings = matchup.warnings};
  header.about.toolchain = next.toolchain;
  if (!next.revision.empty()) header.about.revision = next.revision;
  header.base.settings = with_own_toolchain(header.base.settings, base.toolchain, next.toolchain);

  const std::vector<Pair>& pairs = matchup.plan.pairs;
  if (!pairs.empty()) header.margin = pairs.front().margin;
  if (std::ranges::any_of(pairs, [&](const Pair& pair) { return pair.margin != header.margin; })) {
    header.warnings.emplace_back("the manifest gives some cases another margin than the one shown");
  }
  return header;
}

Comparison play_matchup(const Matchup& matchup, Comparison header, const std::string& activity,
                        Console& console, const OnVerdict& on_final) {
  VerdictBoard board(matchup.plan, header, console, on_final);
  try {
    console.begin(activity);
    measure_locally(matchup.plan, board);
    header.about.complete = true;
  } catch (const Interrupted&) {
    board.close_all();
  }
  console.clear();
  for (const CaseVerdict& verdict : matchup.settled) {
    header.cases.push_back(verdict);
    if (on_final) on_final(verdict);
  }
  return header;
}

Comparison compare_sides(const Sides& sides, const Judging& judging, const std::string& save_name,
                         Context& context) {
  const Workload base = prepare_workload(sides.base.request, context);
  const Workload next = prepare_workload(sides.next.request, context);
  Matchup matchup = match_sides(sides, base, next, judging.margin, context);
  matchup.plan.metric = judging.metric;
  if (matchup.plan.pairs.empty() && base.failures.empty() && next.failures.empty()) {
    throw UserError("{} and {} have no case in common; `paceline list --cases` shows each side's",
                    sides.base.side.label, sides.next.side.label);
  }

  Comparison header = comparison_header(sides, base, next, matchup, context);
  header.about.name = save_name;
  Store store(context.workdir().store_file());
  const RunId id = store.begin(header, "");
  Comparison comparison =
      play_matchup(matchup, header, "comparing " + counted(matchup.plan.pairs.size(), "case"),
                   context.console(), [&](const CaseVerdict& verdict) { store.add(id, verdict); });
  store.finish(id, comparison);
  return comparison;
}

}  // namespace paceline

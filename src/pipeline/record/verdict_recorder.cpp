#include "pipeline/record/verdict_recorder.hpp"

#include <algorithm>
#include <list>
#include <set>

#include "model/error.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "pipeline/record/recording.hpp"

namespace paceline {
namespace {

// A case that both have is the part's, unless the part was interrupted before it came to it.
void merge_comparison(Comparison part, Comparison& whole) {
  std::set<std::pair<std::string, std::string>> played;
  std::set<std::pair<std::string, std::string>> replaced;
  for (const CaseVerdict& each : whole.cases) played.emplace(each.id.name(), each.machine);
  std::erase_if(part.cases, [&](const CaseVerdict& each) {
    return each.verdict == Verdict::unresolved && each.rounds == 0 && each.note.empty() &&
           played.contains({each.id.name(), each.machine});
  });
  for (const CaseVerdict& each : part.cases) replaced.emplace(each.id.name(), each.machine);
  std::erase_if(whole.cases, [&](const CaseVerdict& each) {
    return replaced.contains({each.id.name(), each.machine});
  });
  whole.cases.insert(whole.cases.end(), part.cases.begin(), part.cases.end());
  whole.about.machines.insert(part.about.machines.begin(), part.about.machines.end());
  for (const std::string& warning : part.warnings) {
    if (std::ranges::count(whole.warnings, warning) == 0) whole.warnings.push_back(warning);
  }
}

class VerdictRecorder : public VerdictBoard {
 public:
  VerdictRecorder(const std::string& label, Recording& recording, Console& console)
      : VerdictBoard(label, console, recording.has_one_machine()),
        recording_(&recording),
        console_(&console) {}

  void on_answer(const std::string& /*receipt*/) override { recording_->begin(); }
  void on_agenda(const Agenda& agenda) override {
    VerdictBoard::on_agenda(agenda);
    auto& whole = std::get<Comparison>(recording_->record());
    whole.margin = agenda.comparison.margin;
    whole.base = agenda.comparison.base;
    recording_->begin_machine(machine(), agenda);
    console_->begin("comparing " + counted(agenda.cases.size(), "case") +
                    on_machine_text(machine()));
  }

 private:
  // An open case is stored now and then, so that a command that is killed keeps most rounds.
  void on_change(const CaseVerdict& verdict, bool final) override {
    if (!final && verdict.rounds < 2 * stored_rounds_[verdict.id.name()] + 8) return;
    stored_rounds_[verdict.id.name()] = verdict.rounds;
    recording_->add(verdict);
  }

  std::map<std::string, std::int64_t> stored_rounds_;  // by case
  Recording* recording_;
  Console* console_;
};

Comparison complete_comparison(Recording recording, Context& context) {
  std::list<VerdictRecorder> recorders;
  recording.measure([&](const std::string& label) -> Listener& {
    return recorders.emplace_back(label, recording, context.console());
  });
  auto& whole = std::get<Comparison>(recording.record());
  for (const VerdictRecorder& recorder : recorders) merge_comparison(recorder.comparison(), whole);
  for (const CaseVerdict& verdict : whole.cases) recording.add(verdict);  // the open ones too
  recording.finish();
  return std::move(whole);
}

class OutcomeTaker : public Listener {
 public:
  OutcomeTaker(std::string label, Console& console)
      : label_(std::move(label)), console_(&console) {}

  void on_agenda(const Agenda& agenda) override {
    BisectOutcome& taken = outcome.emplace(BisectOutcome{agenda.conclusion, agenda.comparison});
    auto& machines = taken.comparison.about.machines;
    machines = {{label_, machines[local_machine]}};
    for (CaseVerdict& verdict : taken.comparison.cases) verdict.machine = label_;
  }
  void on_note(const std::string& text) override { console_->note(text); }

  const std::string& label() const { return label_; }

  std::optional<BisectOutcome> outcome;

 private:
  std::string label_;
  Console* console_;
};

}  // namespace

Comparison compare_sides(const Errand& errand, const std::string& save_name, Context& context) {
  const Comparison header{.about = context.provenance(errand.sides.next.request, save_name),
                          .paired = true,
                          .base = errand.sides.base.side,
                          .next = errand.sides.next.side};
  return complete_comparison({errand, header, context}, context);
}

Comparison resume_comparison(Unfinished unfinished, const std::string& save_name,
                             Context& context) {
  return complete_comparison({std::move(unfinished), save_name, context}, context);
}

BisectOutcome find_culprit(Errand errand, Context& context) {
  errand.ticket = new_ticket();
  std::list<OutcomeTaker> takers;
  std::vector<Assignment> assignments;
  for (const Address& address : addresses_of(errand.request.venue)) {
    assignments.push_back(
        {address, errand, &takers.emplace_back(address.label, context.console())});
  }
  dispatch_errands(assignments, context);
  if (context.ending == Ending::interrupted) throw Interrupted();

  std::optional<Comparison> whole;
  Strings conclusions;
  for (const OutcomeTaker& taker : takers) {
    if (!taker.outcome) continue;
    const auto& [conclusion, part] = *taker.outcome;
    conclusions.push_back((takers.size() > 1 ? "On " + taker.label() + ": " : "") + conclusion);
    if (!whole) whole = part;
    merge_comparison(part, *whole);
    if (part.next.label != whole->next.label) {
      whole->warnings.push_back(fmt::format("on {}, the sides are {} and {}", taker.label(),
                                            part.base.label, part.next.label));
    }
  }
  if (!whole) throw std::runtime_error("nothing was bisected");
  whole->about.command_line = context.command_line();
  Store(context.workdir().store_file()).save(*whole);
  return {join(conclusions, "\n"), *whole};
}

}  // namespace paceline

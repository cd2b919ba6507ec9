#include "pipeline/execute/verdict_board.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kinds/overwriting.hpp"
#include "model/masking.hpp"
#include "output/tables/live_intervals.hpp"

namespace paceline {

void VerdictBoard::on_agenda(const Agenda& agenda) {
  settled_ = agenda.comparison;
  for (CaseVerdict& verdict : settled_.cases) verdict.machine = machine_;
  for (const CaseId& id : agenda.cases) cases_.push_back({.id = id, .machine = machine_});
  is_final_.resize(cases_.size());
  budget_ = agenda.budget > 0 ? agenda.budget
                              : default_seconds_per_pair * static_cast<double>(cases_.size());
}

void VerdictBoard::on_machine(const Machine& machine) {
  settled_.about.machines[machine_] = machine;
}

void VerdictBoard::on_start(std::size_t index) {
  checking_ = cases_.at(index).id.name();
  on_wait();
}

void VerdictBoard::on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) {
  std::vector<PlayedRound> played = std::move(cases_.at(index).played);
  cases_[index] = verdict;
  if (!final) {
    played.resize(verdict.rounds - verdict.played.size());
    played.insert(played.end(), verdict.played.begin(), verdict.played.end());
    cases_[index].played = std::move(played);
  }
  cases_[index].machine = machine_;
  if (verdict.rounds > 0) checking_.clear();
  is_final_[index] = final;
  on_change(cases_[index], final);
  on_wait();
}

void VerdictBoard::on_warning(const std::string& text) {
  console_->warn(text);
  if (std::ranges::count(settled_.warnings, text) == 0) settled_.warnings.push_back(text);
}

void VerdictBoard::on_wait() {
  if (!shows_progress_ || cases_.empty() || !console_->is_due()) return;
  const auto [spent, wanted] = seconds_spent_and_wanted();
  const std::string detail =
      checking_.empty()
          ? fmt::format("{} of {} decided", std::count(is_final_.begin(), is_final_.end(), true),
                        cases_.size())
          : "checking " + checking_;
  console_->progress(spent, wanted, detail,
                     live_lines(cases_, settled_.margin, Console::style(), Console::spare_lines()));
}

Comparison VerdictBoard::comparison() const {
  Comparison whole = settled_;
  whole.cases.insert(whole.cases.begin(), cases_.begin(), cases_.end());
  return whole;
}

std::pair<double, double> VerdictBoard::seconds_spent_and_wanted() const {
  double spent = 0;
  double more = 0;
  for (std::size_t index = 0; index < cases_.size(); ++index) {
    const CaseVerdict& verdict = cases_[index];
    if (verdict.seconds > 0) spent += verdict.seconds;
    if (!is_final_[index]) more += verdict.seconds_needed >= 0 ? verdict.seconds_needed : budget_;
  }
  return {spent, spent < budget_ ? std::min(budget_, spent + more) : spent + more};
}

Agenda agenda_of(const Pairing& pairing, Comparison header) {
  Agenda agenda{.budget = pairing.plan.budget, .comparison = std::move(header)};
  for (const Pair& pair : pairing.plan.pairs) agenda.cases.push_back(pair.next.id);
  agenda.comparison.cases = pairing.settled;
  return agenda;
}

Comparison measure_pairing(const Pairing& pairing, Comparison header, const std::string& activity,
                           Context& context) {
  header.about.complete = true;
  VerdictBoard board(local_machine, context.console(), true);
  MaskingListener listener(board);
  listener.on_agenda(agenda_of(pairing, std::move(header)));
  context.console().begin(activity);
  measure_and_note_inputs(pairing.plan, listener, context);
  context.console().clear();
  return board.comparison();
}

}  // namespace paceline

#include "pipeline/execute/verdict_board.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/masking.hpp"
#include "output/tables/comparison_text.hpp"
#include "request/overwriting.hpp"

namespace paceline {

void VerdictBoard::take(const Event& event) {
  on_event(
      event, [&](const event::Prepared& prepared) { begin(prepared); },
      [&](const event::OnMachine& on) { settled_.about.machines[machine_] = on.machine; },
      [&](const event::Started& started) {
        checking_ = cases_.at(started.index).id.name();
        show_progress();
      },
      [&](const event::Judged& judged) { update(judged); },
      [&](const event::Warning& warning) {
        console_->warn(warning.text);
        if (std::ranges::count(settled_.warnings, warning.text) == 0)
          settled_.warnings.push_back(warning.text);
      },
      [&](const event::Note& note) { console_->note(note.text); },
      [&](event::Idle /*idle*/) { show_progress(); });
}

void VerdictBoard::begin(const event::Prepared& prepared) {
  settled_ = prepared.comparison;
  for (CaseVerdict& verdict : settled_.cases) verdict.machine = machine_;
  for (const CaseId& id : prepared.cases) cases_.push_back({.id = id, .machine = machine_});
  is_final_.resize(cases_.size());
  budget_ = prepared.budget > 0 ? prepared.budget
                                : default_seconds_per_pair * static_cast<double>(cases_.size());
}

void VerdictBoard::update(const event::Judged& judged) {
  const auto& [index, verdict, final] = judged;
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
  show_progress();
}

void VerdictBoard::show_progress() {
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

event::Prepared announcement_of(const Pairing& pairing, Comparison header) {
  event::Prepared prepared{.cases = cases_of(pairing.plan),
                           .budget = pairing.plan.budget,
                           .comparison = std::move(header)};
  prepared.comparison.cases = pairing.settled;
  return prepared;
}

Comparison measure_pairing(const Pairing& pairing, Comparison header, const std::string& activity,
                           Context& context) {
  header.about.complete = true;
  VerdictBoard board(local_machine, context.console(), true);
  const EventSink events = masking([&](const Event& event) { board.take(event); });
  events(announcement_of(pairing, std::move(header)));
  context.console().begin(activity);
  measure_and_note_inputs(pairing.plan, events, context.host());
  context.console().clear();
  return board.comparison();
}

}  // namespace paceline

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

// Of one machine.
class VerdictRecorder {
 public:
  VerdictRecorder(const std::string& label, Recording& recording, Console& console)
      : board(label, console, recording.has_one_machine()),
        label_(label),
        recording_(&recording),
        console_(&console) {}

  void operator()(const Event& event) {
    board.take(event);
    on_event(
        event,
        [&](const event::Prepared& prepared) {
          console_->begin("comparing " + counted(prepared.cases.size(), "case") +
                          on_machine_text(label_));
        },
        [&](const event::Judged& judged) { store(board.verdict(judged.index), judged.final); });
  }

  VerdictBoard board;

 private:
  // An open case is stored now and then, so that a command that is killed keeps most rounds.
  void store(const CaseVerdict& verdict, bool final) {
    if (!final && verdict.rounds < 2 * stored_rounds_[verdict.id.name()] + 8) return;
    stored_rounds_[verdict.id.name()] = verdict.rounds;
    recording_->add(verdict);
  }

  std::string label_;
  Recording* recording_;
  Console* console_;
  std::map<std::string, std::int64_t> stored_rounds_;  // by case
};

void label_machine(Comparison& comparison, const std::string& label) {
  auto& machines = comparison.about.machines;
  machines = {{label, machines[local_machine]}};
  for (CaseVerdict& verdict : comparison.cases) verdict.machine = label;
}

}  // namespace

Recording new_comparison(const Job& job, const std::string& save_name, Context& context) {
  const Sides& sides = std::get<AbWork>(job.work).sides;
  return {job,
          Comparison{.about = context.provenance(sides.next.request, save_name),
                     .paired = true,
                     .base = sides.base.side,
                     .next = sides.next.side},
          context};
}

Recorded<Comparison> record_comparison(Recording recording) {
  std::list<VerdictRecorder> recorders;
  const Ending ending = recording.measure([&](const std::string& label) -> EventSink {
    return std::ref(recorders.emplace_back(label, recording, recording.console()));
  });
  auto& whole = std::get<Comparison>(recording.record());
  for (const VerdictRecorder& recorder : recorders)
    merge_comparison(recorder.board.comparison(), whole);
  for (const CaseVerdict& verdict : whole.cases) recording.add(verdict);  // the open ones too
  recording.finish();
  return {std::move(whole), ending};
}

Recorded<event::Bisected> record_bisection(Job job, Context& context) {
  job.id = new_job_id();
  std::map<std::string, event::Bisected> outcomes;  // by machine
  std::vector<Assignment> assignments;
  for (const Address& address : addresses_of(job.request.remote)) {
    assignments.push_back(
        {address, job, [&, label = address.label](const Event& event) {
           on_event(
               event, [&](const event::Bisected& outcome) { outcomes[label] = outcome; },
               [&](const event::Note& note) { context.console().note(note.text); });
         }});
  }
  const Ending ending = worst_of(dispatch_jobs(assignments, context));
  if (ending == Ending::interrupted) throw Interrupted();

  std::optional<Comparison> whole;
  Strings conclusions;
  for (const Assignment& each : assignments) {
    const std::string& label = each.address.label;
    if (!outcomes.contains(label)) continue;
    auto& [conclusion, part] = outcomes.at(label);
    label_machine(part, label);
    conclusions.push_back(assignments.size() > 1 ? fmt::format("On {}: {}", label, conclusion)
                                                 : conclusion);
    if (!whole) whole = part;
    merge_comparison(part, *whole);
    if (part.next.label != whole->next.label) {
      whole->warnings.push_back(
          fmt::format("on {}, the sides are {} and {}", label, part.base.label, part.next.label));
    }
  }
  if (!whole) throw std::runtime_error("nothing was bisected");
  whole->about.command_line = context.command_line();
  Store(context.workdir().store_file()).save(*whole);
  return {{join(conclusions, "\n"), *whole}, ending};
}

}  // namespace paceline

#include "pipeline/record/run_recorder.hpp"

#include <cmath>
#include <list>
#include "analysis/probe_readings.hpp"
#include "model/secrets.hpp"

namespace paceline {
namespace {

constexpr std::size_t probes_remembered = 20;

std::string selection_of(const Request& request) {
  Strings parts{request.size, request.threads, request.cache};
  for (const Strings* words :
       {&request.whats, &request.backends, &request.params, &request.filters, &request.excludes})
    parts.push_back(shell_line(*words));
  return digest(masked(shell_line(parts)));
}

Run planned_run(Run run, const event::Prepared& prepared, const std::string& label) {
  for (const CaseId& id : prepared.cases) run.results.push_back({.id = id, .machine = label});
  for (const Result& failure : prepared.failures)
    run.results.push_back({.id = failure.id, .machine = label});
  return run;
}

}  // namespace

RunRecorder::RunRecorder(std::string label, Recording& recording)
    : label_(std::move(label)),
      recording_(&recording),
      run_(&std::get<Run>(recording.record())),
      console_(&recording.console()) {
  for (std::size_t place = 0; place < run_->results.size(); ++place) {
    const Result& result = run_->results[place];
    if (result.machine != label_) continue;
    places_[result.id.name()] = place;
    if (!result.is_open) finished_.insert(result.id.name());
  }
}

void RunRecorder::operator()(const Event& event) {
  on_event(
      event, [&](const event::Prepared& prepared) { begin(prepared); },
      [&](const event::OnMachine& on) { take_machine(on.machine); },
      [&](const event::Started& started) {
        current_ = cases_.at(started.index).name();
        ++starts_;
        show_progress();
      },
      [&](const event::Measured& measured) { keep(measured.result); },
      [&](const event::Warning& warning) { console_->warn(warning.text); },
      [&](const event::Note& note) { console_->note(note.text); },
      [&](event::Idle /*idle*/) { show_progress(); });
}

void RunRecorder::begin(const event::Prepared& prepared) {
  for (const Result& failure : prepared.failures) {
    if (!places_.contains(failure.id.name())) keep(failure);
  }
  cases_ = prepared.cases;
  starts_ = 0;
  if (!cases_.empty())
    console_->begin("measuring " + counted(cases_.size(), "case") + on_machine_text(label_));
}

void RunRecorder::take_machine(const Machine& machine) {
  run_->about.machines[label_] = machine;
  recording_->save_header();
  ceilings_ = Ceilings(recording_->store().history(probe_name, probes_remembered), label_, machine);
}

void RunRecorder::show_progress() {
  if (!recording_->has_one_machine() || cases_.empty()) return;
  // The first pass, which checks, counts for half. Later ones come closer and closer to the end.
  const double passes = static_cast<double>(starts_) / static_cast<double>(cases_.size());
  console_->progress(passes < 1 ? passes / 2 : 1 - std::pow(0.7, passes - 1) / 2, 1, current_);
}

// A later result of a case takes the earlier one's place.
void RunRecorder::keep(const Result& measured) {
  if (finished_.contains(measured.id.name())) return;
  const auto [place, is_new] = places_.try_emplace(measured.id.name(), run_->results.size());
  if (is_new) run_->results.emplace_back();
  Result& result = run_->results[place->second] = measured;
  result.machine = label_;
  result.ceiling = ceilings_.of(result);
  recording_->add(result);
}

Recording new_run(const Job& job, const std::string& save_name, Context& context) {
  Run header{context.provenance(job.request, save_name)};
  header.about.selection = selection_of(job.request);
  return {job, header, context};
}

Recorded<Run> record_run(Recording recording, const std::function<void(Run&)>& review,
                         const std::function<void(const Run&)>& preview) {
  auto& run = std::get<Run>(recording.record());
  std::list<RunRecorder> recorders;
  const Ending ending = recording.measure([&](const std::string& label) -> EventSink {
    RunRecorder& recorder = recorders.emplace_back(label, recording);
    if (!preview || !recording.has_one_machine() || recording.is_queued())
      return std::ref(recorder);
    return [&, label](const Event& event) {
      on_event(event, [&](const event::Prepared& prepared) {
        preview(planned_run(run, prepared, label));
      });
      recorder(event);
    };
  });
  if (review && run.about.complete) review(run);
  recording.finish();
  return {std::move(run), ending};
}

}  // namespace paceline

#include "pipeline/record/run_recorder.hpp"

#include <cmath>
#include <list>
#include <unordered_set>

#include "analysis/ceilings.hpp"
#include "model/secrets.hpp"
#include "pipeline/record/recording.hpp"
#include "pipeline/record/result_places.hpp"

namespace paceline {
namespace {

constexpr std::size_t probes_remembered = 20;

// Of one machine.
class RunRecorder {
 public:
  RunRecorder(std::string label, Recording& recording, Console& console)
      : label_(std::move(label)),
        recording_(&recording),
        run_(&std::get<Run>(recording.record())),
        console_(&console),
        places_(*run_, label_) {
    for (const Result& result : run_->results) {
      if (result.machine == label_ && !result.is_open) finished_.insert(result.id.name());
    }
  }

  void operator()(const Event& event) {
    on_event(
        event, [&](const event::Prepared& prepared) { begin(prepared); },
        [&](const event::OnMachine& on) { take_machine(on.machine); },
        [&](const event::Started& started) {
          current_ = cases_.at(started.index).name();
          ++visits_;
          show_progress();
        },
        [&](const event::Measured& measured) { keep(measured.result); },
        [&](const event::Warning& warning) { console_->warn(warning.text); },
        [&](const event::Note& note) { console_->note(note.text); },
        [&](event::Idle /*idle*/) { show_progress(); });
  }

 private:
  void begin(const event::Prepared& prepared) {
    for (const Result& failure : prepared.failures) {
      if (!places_.has(failure.id)) keep(failure);
    }
    cases_ = prepared.cases;
    visits_ = 0;
    if (!cases_.empty())
      console_->begin("measuring " + counted(cases_.size(), "case") + on_machine_text(label_));
  }

  void take_machine(const Machine& machine) {
    run_->about.machines[label_] = machine;
    recording_->save_header();
    ceilings_ =
        Ceilings(recording_->store().history(probe_name, probes_remembered), label_, machine);
  }

  void show_progress() {
    if (!recording_->has_one_machine() || cases_.empty()) return;
    // The first pass, which checks, counts for half. Later ones come closer and closer to the end.
    const double passes = static_cast<double>(visits_) / static_cast<double>(cases_.size());
    console_->progress(passes < 1 ? passes / 2 : 1 - std::pow(0.7, passes - 1) / 2, 1, current_);
  }

  void keep(const Result& measured) {
    if (finished_.contains(measured.id.name())) return;
    Result& result = places_.put(measured);
    result.machine = label_;
    result.ceiling = ceilings_.of(result);
    recording_->add(result);
  }

  std::string label_;
  Recording* recording_;
  Run* run_;
  Console* console_;
  Ceilings ceilings_;
  std::unordered_set<std::string> finished_;  // before --resume
  ResultPlaces places_;
  std::vector<CaseId> cases_;
  std::size_t visits_ = 0;
  std::string current_;
};

Run complete_run(Recording recording, Context& context, const Review& review) {
  std::list<RunRecorder> recorders;
  recording.measure([&](const std::string& label) -> EventSink {
    return std::ref(recorders.emplace_back(label, recording, context.console()));
  });
  auto& run = std::get<Run>(recording.record());
  if (review && run.about.complete) review(run);
  recording.finish();
  return std::move(run);
}

std::string selection_of(const Request& request) {
  Strings parts{request.size, request.threads, request.cache};
  for (const Strings* words :
       {&request.whats, &request.backends, &request.params, &request.filters, &request.excludes})
    parts.push_back(shell_line(*words));
  return digest(masked(shell_line(parts)));
}

}  // namespace

Run measure_errand(const Errand& errand, const std::string& save_name, Context& context,
                   const Review& review) {
  Run header{context.provenance(errand.request, save_name)};
  header.about.selection = selection_of(errand.request);
  return complete_run({errand, header, context}, context, review);
}

Run resume_run(Unfinished unfinished, const std::string& save_name, Context& context,
               const Review& review) {
  return complete_run({std::move(unfinished), save_name, context}, context, review);
}

Strings tour_whats() {
  return {"stream/triad/n=1Ki,16Mi/type=f64", "reduction/loaded/n=32/type=f32",
          "polybench/gemm/n=256/type=f32"};
}

}  // namespace paceline

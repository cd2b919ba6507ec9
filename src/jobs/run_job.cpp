#include "jobs/run_job.hpp"

#include <list>
#include <unordered_set>

#include "analysis/ceilings.hpp"
#include "jobs/recording.hpp"

namespace paceline {
namespace {

constexpr std::size_t probes_remembered = 20;

// Of one machine.
class RunRecorder : public Listener {
 public:
  RunRecorder(std::string label, Recording& recording, Console& console)
      : label_(std::move(label)),
        recording_(&recording),
        run_(&std::get<Run>(recording.record())),
        console_(&console) {
    for (const Result& result : run_->results) {
      if (result.machine == label_) known_.insert(result.id.name());
    }
  }

  void on_answer(const std::string& /*receipt*/) override { recording_->begin(); }
  void on_agenda(const Agenda& agenda) override {
    recording_->begin_machine(label_, agenda);
    for (const Result& failure : agenda.failures) keep(failure);
    cases_ = agenda.cases;
    if (!cases_.empty())
      console_->begin("measuring " + counted(cases_.size(), "case") + on_machine_text(label_));
  }
  void on_machine(const Machine& machine) override {
    run_->about.machines[label_] = machine;
    recording_->save_header();
    ceilings_ =
        Ceilings(recording_->store().history(probe_name, probes_remembered), label_, machine);
  }
  void on_start(std::size_t index) override {
    current_ = cases_.at(index).name();
    on_wait();
  }
  void on_result(std::size_t /*index*/, const Result& result) override {
    keep(result);
    ++measured_;
  }
  void on_warning(const std::string& text) override { console_->warn(text); }
  void on_note(const std::string& text) override { console_->note(text); }
  void on_wait() override {
    if (!recording_->has_one_machine() || cases_.empty()) return;
    console_->progress(static_cast<double>(measured_), static_cast<double>(cases_.size()),
                       current_);
  }

 private:
  void keep(const Result& measured) {
    if (!known_.insert(measured.id.name()).second) return;
    Result& result = run_->results.emplace_back(measured);
    result.machine = label_;
    result.ceiling = ceilings_.of(result);
    recording_->add(result);
  }

  std::string label_;
  Recording* recording_;
  Run* run_;
  Console* console_;
  Ceilings ceilings_;
  std::unordered_set<std::string> known_;
  std::vector<CaseId> cases_;
  std::size_t measured_ = 0;
  std::string current_;
};

Run complete_run(Recording recording, Context& context) {
  std::list<RunRecorder> recorders;
  recording.measure([&](const std::string& label) -> Listener& {
    return recorders.emplace_back(label, recording, context.console());
  });
  recording.finish();
  return std::get<Run>(std::move(recording.record()));
}

}  // namespace

Run measure_run(const Request& request, const std::string& save_name, Context& context) {
  return measure_errand({.request = request}, save_name, context);
}

Run measure_errand(const Errand& errand, const std::string& save_name, Context& context) {
  return complete_run({errand, Run{context.provenance(errand.request, save_name)}, context},
                      context);
}

Run resume_run(const std::string& reference, const Request& request, const std::string& save_name,
               Context& context) {
  return complete_run(
      {find_unfinished(reference, {.request = request}, context), save_name, context}, context);
}

Strings tour_whats() {
  return {"stream/triad/n=1Ki,16Mi/type=f64", "reduction/loaded/n=32/type=f32",
          "polybench/gemm/n=256/type=f32"};
}

}  // namespace paceline

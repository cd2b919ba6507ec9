// A run or a comparison that goes into the store as it is measured, with all that --resume needs.
#pragma once

#include "pipeline/execute/dispatch.hpp"
#include "pipeline/record/resumption.hpp"
#include "store/store.hpp"

namespace paceline {

// If measuring ended early, the record has what is known, and is not complete.
template <typename Held>
struct Recorded {
  Held record;
  Ending ending = Ending::finished;
};

class Recording {
 public:
  // Nothing is stored until there is something to measure.
  Recording(Job job, Record header, Context& context);
  Recording(Unfinished unfinished, const std::string& save_name, Context& context);

  // For events that come from no job. It cannot be resumed.
  Recording(Record header, Context& context);

  // With the cases that it held at the start.
  Record& record() { return record_; }
  Store& store();
  Console& console() const { return context_->console(); }
  bool has_one_machine() const { return addresses_.size() <= 1; }
  bool is_queued() const;  // in Slurm, whose tasks start without waiting for this process

  void save_header();
  template <typename Case>
  void add(const Case& measured) {
    store().add(id_.value(), measured);
    has_cases_ = true;
  }

  // Takes in what runs and comparisons have in common, and passes each event on to `recorder`. That
  // throws UserError if a program has changed since the run began.
  EventSink events_of(const std::string& label, EventSink recorder);

  // Gives each machine that has work left its job, and says how to go on if one does not finish.
  // If an upgrade of paceline may have changed a build, the job starts again, as a new run.
  Ending measure(const std::function<EventSink(const std::string& label)>& recorder_for);

  void finish();

 private:
  Ending measure_rest(const std::function<EventSink(const std::string& label)>& recorder_for);
  void start_again();
  void begin();
  void begin_machine(const std::string& label, const event::Prepared& prepared);
  void require_same_builds(const std::string& label, const Settings& identities);
  Progress progress_on(const std::string& label) const;
  Record header() const;
  std::string resumption() const;
  void say_how_to_go_on(Ending ending) const;

  Context* context_;
  std::optional<Store> store_;
  std::optional<RunId> id_;
  std::optional<RunId> replaced_id_;  // the run whose job this one has started again
  Record record_;
  Resumption state_;
  std::vector<Address> addresses_;  // none without a job
  bool has_cases_ = false;
  std::string changed_with_upgrade_;  // a program's name
};

// " on LABEL", for messages; empty for this machine.
std::string on_machine_text(const std::string& label);

}  // namespace paceline

// A run or a comparison that goes into the store as it is measured, with all that --resume needs.
#pragma once

#include "pipeline/execute/dispatch.hpp"
#include "pipeline/record/resumption.hpp"
#include "store/store.hpp"

namespace paceline {

class Recording {
 public:
  // Nothing is stored until there is something to measure.
  Recording(Errand errand, Record header, Context& context);

  Recording(Unfinished unfinished, const std::string& save_name, Context& context);

  // With the cases that it held at the start.
  Record& record() { return record_; }
  Store& store();
  bool has_one_machine() const { return addresses_.size() == 1; }

  void save_header();

  template <typename Case>
  void add(const Case& measured) {
    store().add(id_.value(), measured);
    has_cases_ = true;
  }

  // Gives each machine that has work left its errand, and says how to go on if one does not finish.
  using Enlist = std::function<EventSink(const std::string& label)>;
  void measure(const Enlist& enlist);

  void finish();

 private:
  void take(const std::string& label, const Event& event);

  void begin();
  void begin_machine(const std::string& label, const event::Prepared& prepared);
  void require_same_builds(const std::string& label, const Settings& identities);
  Strings finished_on(const std::string& label) const;
  std::map<std::string, std::vector<PlayedRound>> played_on(const std::string& label) const;
  Record header() const;
  void say_how_to_go_on() const;

  Context* context_;
  std::optional<Store> store_;
  std::optional<RunId> id_;
  Record record_;
  Resumption state_;
  std::vector<Address> addresses_;
  bool has_cases_ = false;
};

// " on LABEL", for messages; empty for this machine.
std::string on_machine_text(const std::string& label);

}  // namespace paceline

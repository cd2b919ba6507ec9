// Hears what measuring finds, as it goes. An index is that of a plan's task or pair.
#pragma once

#include <string>

#include "model/comparison.hpp"

namespace paceline {

// What a command has found to do on one machine, once its programs are built.
struct Agenda {
  std::vector<CaseId> cases;  // the plan's tasks or pairs
  double budget = 0;

  // Of a run.
  std::vector<Result> failures;  // cases that cannot be measured
  Settings toolchain;
  std::string revision;
  Settings builds;  // what each program is known by, so that --resume notices a change

  // Of a comparison: its header, and the cases that are settled without measuring. A bisection
  // tells only its outcome.
  Comparison comparison;
  std::string conclusion;
};

class Listener {
 public:
  virtual ~Listener() = default;

  virtual void on_agenda(const Agenda& /*agenda*/) {}
  // Asked after `on_agenda`, on the machine itself. The plan then has only the wanted cases.
  virtual bool wants(const CaseId& /*id*/) const { return true; }

  virtual void on_machine(const Machine& /*machine*/) {}
  virtual void on_start(std::size_t /*index*/) {}
  // A later result for the same index takes the place of the earlier one.
  virtual void on_result(std::size_t /*index*/, const Result& /*result*/) {}
  virtual void on_verdict(std::size_t /*index*/, const CaseVerdict& /*verdict*/, bool /*final*/) {}
  virtual void on_warning(const std::string& /*text*/) {}  // belongs in the record
  virtual void on_note(const std::string& /*text*/) {}     // only for the console
  virtual void on_answer(const std::string& /*text*/) {}   // or a queue's receipt
  // Files that programs turn out to run, by path, each with what it is known by: nothing, if the
  // program has just written it.
  virtual void on_used_code(const Settings& /*identities*/) {}

  // A moment has passed without news.
  virtual void on_wait() {}
};

// Passes everything on. A derived class changes some of it first.
class Forwarder : public Listener {
 public:
  explicit Forwarder(Listener& next) : next_(&next) {}

  void on_agenda(const Agenda& agenda) override { next_->on_agenda(agenda); }
  bool wants(const CaseId& id) const override { return next_->wants(id); }
  void on_machine(const Machine& machine) override { next_->on_machine(machine); }
  void on_start(std::size_t index) override { next_->on_start(index); }
  void on_result(std::size_t index, const Result& result) override {
    next_->on_result(index, result);
  }
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override {
    next_->on_verdict(index, verdict, final);
  }
  void on_warning(const std::string& text) override { next_->on_warning(text); }
  void on_note(const std::string& text) override { next_->on_note(text); }
  void on_answer(const std::string& text) override { next_->on_answer(text); }
  void on_used_code(const Settings& identities) override { next_->on_used_code(identities); }
  void on_wait() override { next_->on_wait(); }

 private:
  Listener* next_;
};

}  // namespace paceline

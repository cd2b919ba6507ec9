// Follows one machine's paired rounds, and shows each case's interval as it narrows.
#pragma once

#include <functional>

#include "pipeline/pair/pairing.hpp"

namespace paceline {

class VerdictBoard : public Listener {
 public:
  VerdictBoard(std::string machine, Console& console, bool shows_progress)
      : machine_(std::move(machine)), console_(&console), shows_progress_(shows_progress) {}

  void on_agenda(const Agenda& agenda) override;
  void on_machine(const Machine& machine) override;
  void on_start(std::size_t index) override;
  void on_verdict(std::size_t index, const CaseVerdict& verdict, bool final) override;
  void on_warning(const std::string& text) override;
  void on_note(const std::string& text) override { console_->note(text); }
  void on_wait() override;

  // The measured cases as they stand, and then the settled ones.
  Comparison comparison() const;

 protected:
  virtual void on_change(const CaseVerdict& /*verdict*/, bool /*final*/) {}

  const std::string& machine() const { return machine_; }

 private:
  std::pair<double, double> seconds_spent_and_wanted() const;

  std::string machine_;
  Console* console_;
  bool shows_progress_;
  Comparison settled_;
  std::vector<CaseVerdict> cases_;
  std::vector<bool> is_final_;
  double budget_ = 0;
  std::string checking_;
};

Agenda agenda_of(const Pairing& pairing, Comparison header);

// For bisect and calibrate. Nothing is stored.
Comparison measure_pairing(const Pairing& pairing, Comparison header, const std::string& activity,
                           Context& context);

}  // namespace paceline

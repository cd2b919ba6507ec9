// Follows one machine's paired rounds, and shows each case's interval as it narrows.
#pragma once

#include <functional>

#include "pipeline/pair/pairing.hpp"

namespace paceline {

class VerdictBoard {
 public:
  VerdictBoard(std::string machine, Console& console, bool shows_progress)
      : machine_(std::move(machine)), console_(&console), shows_progress_(shows_progress) {}

  void take(const Event& event);

  // With all the rounds that it has played, if it is open.
  const CaseVerdict& verdict(std::size_t index) const { return cases_.at(index); }
  // The measured cases as they stand, and then the settled ones.
  Comparison comparison() const;

 private:
  void begin(const event::Prepared& prepared);
  void update(const event::Judged& judged);
  void show_progress();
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

event::Prepared announcement_of(const Pairing& pairing, Comparison header);

// For bisect and calibrate. Nothing is stored.
Comparison measure_pairing(const Pairing& pairing, Comparison header, const std::string& activity,
                           Context& context);

}  // namespace paceline

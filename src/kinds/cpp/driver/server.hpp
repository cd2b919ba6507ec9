// A running benchmark program; harness/core/channel.hpp is the other end.
#pragma once

#include <nlohmann/json.hpp>

#include "drivers/session.hpp"
#include "formats/json.hpp"
#include "process/child.hpp"
#include "process/files.hpp"

namespace paceline {

class NativeServer {
 public:
  // Throws CaseEnded.
  NativeServer(const Program& program, double timeout);

  void send(const Strings& words);

  // The next reply, after the events that only say what the program is doing. Throws CaseEnded if
  // the program dies or falls silent.
  Json receive();

  // It died, fell silent or failed, on inputs that the harness only guessed to be allowed.
  bool broke_on_tentative_inputs() const { return broke_on_.are_tentative; }
  bool broke_on_edited_formulas() const { return broke_on_.edit_formulas; }

  Child& child() { return child_; }

 private:
  // As the last `trying` event gave them.
  struct OtherInputs {
    std::string name;  // empty for the declared ones
    std::string advice;
    bool are_tentative = false;
    bool edit_formulas = false;
  };

  double patience_seconds() const;
  bool take_event(const Json& event);
  CaseEnded sudden_end();

  Child child_;
  fs::path executable_;
  double timeout_;
  bool in_reference_ = false;
  OtherInputs inputs_;
  Json crash_ = Json::object();
  OtherInputs broke_on_;
  std::optional<Clock::time_point> opened_;  // while the request is `open`
};

}  // namespace paceline

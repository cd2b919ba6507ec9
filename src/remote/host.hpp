// Where the programs that were built on this machine are run.
#pragma once

#include "protocol/events.hpp"
#include "protocol/plan.hpp"

namespace paceline {

class Host {
 public:
  virtual ~Host() = default;

  // As `answer_query` gives it.
  virtual std::string answer(const Query& query) = 0;

  // Throws if the worker itself dies; a failing case is only an event.
  virtual void measure(const Plan& plan, const EventSink& events) = 0;

  // For `event::Prepared`: the programs behind commands that are the other machine's own.
  virtual Settings identify_own_programs(const std::vector<Program>& /*programs*/) { return {}; }

  // Only puts the programs in place.
  virtual void upload(const Plan& /*plan*/) {}
};

}  // namespace paceline

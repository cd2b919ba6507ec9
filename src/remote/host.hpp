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

class LocalHost : public Host {
 public:
  // Programs without a directory of their own run in `folder`; empty for the current one.
  explicit LocalHost(std::string folder = "") : folder_(std::move(folder)) {}

  std::string answer(const Query& query) override;
  void measure(const Plan& plan, const EventSink& events) override;

 private:
  std::string folder_;
};

}  // namespace paceline

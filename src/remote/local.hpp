// Carries out a plan on this machine, through paceline-worker.
#pragma once

#include "remote/host.hpp"

namespace paceline {

class LocalHost : public Host {
 public:
  std::string answer(const Query& query) override;
  void measure(const Plan& plan, const EventSink& events) override;
};

}  // namespace paceline

// Carries out a plan on this machine, through paceline-worker.
#pragma once

#include "remote/host.hpp"

namespace paceline {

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

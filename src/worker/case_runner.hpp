// Opens, samples and closes one case, and turns any failure of its program into a result.
#pragma once

#include "worker/platform.hpp"

namespace paceline {

struct Measured {
  Result result;
  Method method;
};

class CaseRunner {
 public:
  // Returns the case's samples, and may add to its result.
  using Sampling = std::function<Slice(Session&, Result&)>;

  CaseRunner(const Plan& plan, const Platform& platform) : plan_(&plan), platform_(&platform) {}

  Measured run(const Task& task, OpenOptions options, const Sampling& sampling);

 private:
  const Plan* plan_;
  const Platform* platform_;
  std::unique_ptr<Session> session_;  // kept between cases only where starting is slow
  std::size_t program_ = 0;
};

// Writes what a case's program printed, and returns the file; empty if there was nothing.
std::string keep_output(const Plan& plan, const Task& task, const std::string& output);

}  // namespace paceline

// Says once, from whichever thread finds it first, that some work outlasts --budget.
#pragma once

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <functional>
#include <optional>
#include <string>
#include <utility>

namespace paceline {

class OverrunWarning {
 public:
  OverrunWarning(std::string work, std::function<void(const std::string&)> warn)
      : work_(std::move(work)), warn_(std::move(warn)) {}

  // `forecast` is the time that all of the work will take, if that is known.
  void give(double budget, std::optional<double> forecast = {}) {
    if (is_given_.exchange(true)) return;
    warn_(fmt::format("--budget {:.3g} cannot be kept: {} takes {}", budget, work_,
                      forecast ? fmt::format("about {:.0f} s", std::ceil(*forecast)) : "longer"));
  }

 private:
  std::string work_;
  std::function<void(const std::string&)> warn_;
  std::atomic<bool> is_given_ = false;
};

}  // namespace paceline

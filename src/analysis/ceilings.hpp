// The highest rates that probes have measured on one machine, and which of them apply to a case.
#pragma once

#include <map>
#include <optional>

#include "analysis/probe_readings.hpp"

namespace paceline {

class Ceilings {
 public:
  Ceilings() = default;

  // Takes from `probes` what they measured under this label, on the same processor and cores.
  Ceilings(const std::vector<Run>& probes, const std::string& label, const Machine& machine);

  // Empty if the case's device was not probed, or its time holds more than the device's work.
  std::optional<Ceiling> of(const Result& result) const;

 private:
  struct Level {
    double capacity = 0;
    double bytes_per_second = 0;  // 0 if every reading was flagged; no other level stands in
  };
  struct Hardware {
    std::map<std::string, Level> levels;  // L1 sorts first, and memory last
    std::map<std::string, double> peaks;  // by type
  };

  void take(const Reading& reading);

  std::map<std::string, Hardware> hardware_;
  std::string whole_cpu_;  // the hardware of `omp` with its default threads
};

}  // namespace paceline

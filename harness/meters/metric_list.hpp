// The field `metrics` of a reply: the samples of each metric, with its name, unit and direction.
#pragma once

#include <string>
#include <vector>

#include "meters/meter.hpp"

namespace paceline::detail {

class MetricList {
 public:
  // Metrics are listed in the order of their first readings.
  void add(const Reading& reading);

  std::string json() const;

 private:
  struct Samples {
    Reading first;
    std::vector<double> values;
  };

  std::vector<Samples> metrics_;
};

}  // namespace paceline::detail

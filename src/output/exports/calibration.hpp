// What `paceline calibrate` found, and how it is shown.
#pragma once

#include "model/run.hpp"
#include "output/exports/output.hpp"

namespace paceline {

struct Detection {
  double change = 0;  // the work that was added, as a fraction
  std::size_t cases = 0;
  std::size_t found = 0;
  double seconds = no_value;  // the median over the cases that were found
  double ratio = no_value;    // the median of what was measured
};

struct Calibration {
  Machine machine;
  int suites = 0;  // of identical work
  std::size_t cases_per_suite = 0;
  int false_alarms = 0;  // suites in which any case was called changed
  std::vector<Detection> detections;
};

// As JSON, or else as a table.
std::string render_calibration(const Calibration& calibration, Format format, Style style);

}  // namespace paceline

// The cases of some runs that have a value, with the keys by which figures arrange them.
#pragma once

#include <map>
#include <optional>

#include "model/comparison.hpp"
#include "output/figures/figure.hpp"

namespace paceline {

struct PlottedCase {
  const Run* run;
  const Result* result;
  std::string benchmark;  // without the arguments that another tool puts in its names
  Settings params;        // with those arguments: arg0, arg1, or their own names
  std::string column;     // omp:tuned, with its machine and its run if there are several

  const Metric& metric() const { return result->metrics.front(); }
  std::string doubt_mark() const { return result->doubts.empty() ? "" : "!"; }
  std::optional<double> number(const std::string& param) const;

  // The benchmark and its parameters, as people read them.
  std::string row() const;

  // A tooltip.
  std::string note() const;

  // How many times better its value is than the other's; no_value if they cannot be compared.
  double speed_up_over(const PlottedCase& other) const;
};

using PlottedCases = std::vector<PlottedCase>;

// In the order of the runs' tables. Cases that are not ok are left out. They point into `records`.
PlottedCases plotted_cases(const std::vector<Record>& records);

// `name=value` each, with blanks between them.
std::string params_text(const Settings& params);

// The first of `labels` that is `wanted`, with or without its machine and run. Throws UserError.
std::string find_reference(const std::string& wanted, const Strings& labels);

// The devices that the cases ran on, for a subtitle.
std::string devices_text(const std::vector<const PlottedCase*>& cases);

struct SweptSeries {
  std::string label;
  std::map<double, const PlottedCase*> cases;  // by x
};

// A sweep: the cases that differ only in a size and in their series.
struct SweptCases {
  std::string title;
  Strings x_names;  // the swept parameter, and those that always equal it
  std::vector<SweptSeries> series;

  std::vector<const PlottedCase*> all() const;
};

// Each has two values of x or more. Throws UserError for an --x or --series that no case has.
std::vector<SweptCases> find_sweeps(const PlottedCases& cases, const PlotOptions& options);

}  // namespace paceline

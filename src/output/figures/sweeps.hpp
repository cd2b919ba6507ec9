// Sorts cases into sweeps: those that differ only in a size and in their series.
#pragma once

#include "output/figures/plotted_cases.hpp"

namespace paceline {

struct SweptSeries {
  std::string label;
  std::map<double, const PlottedCase*> cases;  // by x
};

struct SweptCases {
  std::string title;
  Strings x_names;  // the swept parameter, and those that always equal it
  std::vector<SweptSeries> series;

  std::vector<const PlottedCase*> all() const;
};

// Each has two values of x or more. Throws UserError for an --x or --series that no case has.
std::vector<SweptCases> find_sweeps(const PlottedCases& cases, const PlotOptions& options);

}  // namespace paceline

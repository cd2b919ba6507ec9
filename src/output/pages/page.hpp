// Runs, comparisons and a history as one HTML file that needs no network.
#pragma once

#include "analysis/history.hpp"
#include "model/comparison.hpp"
#include "output/figures/figure.hpp"

namespace paceline {

// `history` may be null.
std::string html_page(const std::vector<Record>& records, const History* history,
                      const PlotOptions& options);

}  // namespace paceline

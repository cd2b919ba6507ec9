// Which figures some records get: the kind that was asked for, or those that the data support.
#pragma once

#include "model/comparison.hpp"
#include "output/figures/figure.hpp"

namespace paceline {

inline constexpr const char* history_kind = "history";

std::vector<std::string> figure_kind_names();

// As the kinds are written, from any letter case and with or without hyphens. Throws UserError.
std::string parse_plot_kind(const std::string& name);

// Throws UserError if the kind that was asked for has nothing to show.
Figures choose_figures(const std::vector<Record>& records, const PlotOptions& options);

// With several figures, the user's title goes above each one's own.
void apply_title(Figures& figures, const std::string& title);

}  // namespace paceline

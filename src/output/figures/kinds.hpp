// The kinds of figure. Each gives none where the data do not support it.
#pragma once

#include "analysis/history.hpp"
#include "output/figures/figure.hpp"
#include "output/figures/plotted_cases.hpp"

namespace paceline {

Figures time_figures(const PlottedCases& cases, const PlotOptions& options);
Figures throughput_figures(const PlottedCases& cases, const PlotOptions& options);
Figures speed_up_figures(const PlottedCases& cases, const PlotOptions& options);
Figures value_bar_figures(const PlottedCases& cases, const PlotOptions& options);
Figures roofline_figures(const PlottedCases& cases, const PlotOptions& options);
Figures distribution_figures(const PlottedCases& cases, const PlotOptions& options);

// The five figures of BrookGPU's transfer study.
Figures mflops_figures(const PlottedCases& cases, const PlotOptions& options);
Figures launch_figures(const PlottedCases& cases, const PlotOptions& options);
Figures breakdown_figures(const PlottedCases& cases, const PlotOptions& options);
Figures bandwidth_figures(const PlottedCases& cases, const PlotOptions& options);
Figures kernel_time_figures(const PlottedCases& cases, const PlotOptions& options);

Figures ratio_figures(const Comparison& comparison);

// A figure of rows has at most this many, and the next one goes on.
inline constexpr std::size_t most_figure_rows = 32;

// Appends "(2 of 3)" to the titles, if there are several.
void number_figures(Figures& figures);

// A case's value against the date, with a line for each name and machine.
// Its first series are the case's lines, in their order, and the rest mark the steps. The lines'
// points have no notes, since there may be millions.
Figure history_figure(const History& history, const CaseHistory& each);

}  // namespace paceline

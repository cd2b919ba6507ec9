// Figures as SVG, PNG and PDF, through gnuplot, and as source for jgraph.
#pragma once

#include <span>

#include "output/exports/output.hpp"
#include "output/figures/figure.hpp"

namespace paceline {

// Throws UserError if it is not installed.
void require_gnuplot();

// The file's bytes. A PDF has a page for each figure; the others take one. Throws UserError.
std::string draw_with_gnuplot(std::span<const Figure> figures, Format format);

// A page for each figure.
std::string jgraph_source(const Figures& figures);

}  // namespace paceline

// Figures as source for jgraph, a page each.
#pragma once

#include "output/figures/figure.hpp"

namespace paceline {

std::string jgraph_source(const Figures& figures);

}  // namespace paceline

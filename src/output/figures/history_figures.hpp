// A case's value against the date, with a line for each name and machine.
#pragma once

#include "analysis/history.hpp"
#include "output/figures/figure.hpp"

namespace paceline {

// Its first series are the case's lines, in their order, and the rest mark the steps. The lines'
// points have no notes, since there may be millions.
Figure history_figure(const History& history, const CaseHistory& each);

}  // namespace paceline

// `paceline calibrate`: how paired verdicts fare on this machine, on work whose truth is known.
#pragma once

#include "output/exports/calibration.hpp"
#include "request/request.hpp"

namespace paceline {

// The request gives the compiler and the budget.
Calibration calibrate(Request request, Context& context);

}  // namespace paceline

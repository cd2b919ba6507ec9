// `paceline calibrate`: how paired verdicts fare on this machine, on work whose truth is known.
#pragma once

#include "jobs/request.hpp"
#include "report/calibration.hpp"

namespace paceline {

// The request gives the compiler and the budget.
Calibration calibrate(Request request, Context& context);

}  // namespace paceline

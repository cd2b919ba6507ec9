// The metrics of LLVM's test suite, which lit and LNT both report.
#pragma once

#include <string>

#include "model/result.hpp"

namespace paceline {

// With the unit and direction that the name implies. The time of execution is named `time`.
Metric llvm_metric(const std::string& name, double value);

// Puts the time first, or else the score. A case with no metric at all counts as skipped.
void settle_llvm_result(Result& result);

}  // namespace paceline

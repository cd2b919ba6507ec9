// The metrics of LLVM's test suite, which lit and LNT both report.
#pragma once

#include <optional>
#include <string>

#include "formats/json.hpp"
#include "model/result.hpp"

namespace paceline {

// A finite number, which may be written as text.
std::optional<double> llvm_number(const std::string& name, const Json& json);

// With the unit and direction that the name implies. The time of execution is named `time`.
Metric llvm_metric(const std::string& name, double value);

// Puts the time first, or else the score. A case with no metric at all counts as skipped.
void settle_llvm_result(Result& result);

}  // namespace paceline

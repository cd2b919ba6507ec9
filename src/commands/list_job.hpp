// `paceline list`: what there is to run, whether or not each back end works here.
#pragma once

#include "output/exports/output.hpp"
#include "request/request.hpp"

namespace paceline {

// A block for each benchmark, or a line for each case. JSON always has both.
std::string list_benchmarks(const Request& request, bool as_cases, Format format, Context& context,
                            std::vector<Result>& failures);

}  // namespace paceline

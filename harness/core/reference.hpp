// Fills in the expected values: from the workdir's cache, or by calling the reference.
#pragma once

#include <string>

#include "core/arrays.hpp"

namespace paceline::detail {

// `cache_file` stands for the source, the parameters and the seed; it may be empty.
void find_expected_values(Arrays& arrays, FunctionRef<> reference, const std::string& cache_file);

}  // namespace paceline::detail

// Reads sneaker's CSV: a column `n`, and one of microseconds for each Futhark back end.
#pragma once

#include <string_view>

#include "model/run.hpp"

namespace paceline {

bool is_sneaker_csv(std::string_view text);
Run run_from_sneaker_csv(std::string_view text);

}  // namespace paceline

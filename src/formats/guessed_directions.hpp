// Version 0.1 stored "lower is better" for every number of another tool that it could not place.
#pragma once

#include "model/result.hpp"

namespace paceline {

// Makes such a direction unknown, as the tool's reader would now.
void forget_guessed_directions(Result& result);

}  // namespace paceline

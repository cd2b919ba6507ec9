// Converting between the units in which tools report times, sizes and rates.
#pragma once

#include <optional>
#include <string_view>

namespace paceline {

// What to multiply a value in `from` by to have it in `to`: 1000 from "ms" to "us", and from "GB/s"
// to "MB/s". Any unit converts to itself. Empty if the two measure different things or are unknown.
std::optional<double> conversion_factor(std::string_view from, std::string_view to);

// Whether the unit is a time, or something per time.
bool involves_time(std::string_view unit);

}  // namespace paceline

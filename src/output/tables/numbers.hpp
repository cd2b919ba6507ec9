// Numbers as people read them, the same in every locale. One that is not finite reads "-".
#pragma once

#include <string>

namespace paceline {

std::string format_number(double value);      // three digits at least: 0.123, 1.20, 45.6, 7890
std::string format_seconds(double seconds);   // 1.23 ns, 45.6 µs, 789 ms, 1.20 s, 2.50 min, 1.10 h
std::string format_bytes(double bytes);       // 512 B, 1.50 KiB, 23.4 MiB
std::string format_joules(double joules);     // 1.23 µJ, 45.6 mJ, 7.89 J
std::string format_percent(double fraction);  // 0.02 is 2.0%, 0.25 is 25%
std::string format_change(double ratio);      // 1.031 is +3.1%

// In the unit's own multiples: times and bytes as above, and otherwise 12.3M items/s.
std::string format_quantity(double value, const std::string& unit);

}  // namespace paceline

// Shortens a Markdown report to a size.
#pragma once

#include <string>

namespace paceline {

// Tables lose rows from their ends, where the least changed cases are, and say how many. Folded
// tables give way first. Text that is too long even without any row is cut off.
std::string fit_markdown(const std::string& text, std::size_t most_bytes);

}  // namespace paceline

// Searches a program's output for a manifest's pattern. A worker that was compiled for another
// architecture has no RE2. It sends the text over its link, and paceline searches it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace paceline {

struct LineMatch {
  std::size_t line = 0;
  std::string group;          // the first; empty if the pattern has none
  std::string longer_number;  // that the group is only a part of; usually empty
};

// In the first line that matches.
std::optional<LineMatch> first_match_in(std::string_view text, const std::string& pattern);

// The line to send back, if this line from a worker asks for a search.
std::optional<std::string> answer_search(const std::string& line);

}  // namespace paceline

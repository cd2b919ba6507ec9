// Why measuring stopped.
#pragma once

#include <algorithm>
#include <vector>

namespace paceline {

enum class Ending { finished, detached, broken, interrupted };

// Of several machines, the one that is latest in that list.
inline Ending worst_of(const std::vector<Ending>& endings) {
  return endings.empty() ? Ending::finished : std::ranges::max(endings);
}

}  // namespace paceline

// The columns of a sparse matrix that are worth a place in a GPU's shared memory.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include "../../common/sparse.hpp"

namespace paceline::suites {

// Gives the `most` columns with most entries, and renumbers them to follow the others. There are
// none unless they have a fifth of all entries, and each window would use each about once.
inline std::vector<int> renumber_popular(std::vector<Entry>& entries, int columns, int most,
                                         long windows) {
  std::vector<int> uses(columns);
  for (const Entry& entry : entries) ++uses[entry.column];
  std::vector<int> numbers(columns);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::vector<int> popular(std::min(most, columns));
  std::ranges::partial_sort_copy(numbers, popular,
                                 [&](int left, int right) { return uses[left] > uses[right]; });
  long hits = 0;
  for (const int column : popular) hits += uses[column];
  if (5 * hits < std::ssize(entries) || hits < std::ssize(popular) * windows) return {};

  for (int place = 0; place < std::ssize(popular); ++place)
    numbers[popular[place]] = columns + place;
  for (Entry& entry : entries) entry.column = numbers[entry.column];
  return popular;
}

}  // namespace paceline::suites

// A sparse matrix, or a graph, on the host.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace paceline::suites {

struct Entry {
  int row;
  int column;
  double value;
};

// Entries come in any order. Those at the same place add up.
struct SparseMatrix {
  long rows = 0;
  long columns = 0;
  std::vector<Entry> entries;
};

// So that indices fit an int.
inline constexpr long most_rows = 100'000'000;
inline constexpr long most_entries = 1'000'000'000;

// Row i has the entries from starts[i] up to starts[i + 1].
struct CompressedRows {
  explicit CompressedRows(const SparseMatrix& matrix)
      : starts(matrix.rows + 1), entries(matrix.entries.size()) {
    for (const Entry& entry : matrix.entries) ++starts[entry.row + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> places = starts;
    for (const Entry& entry : matrix.entries) entries[places[entry.row]++] = entry;
  }

  long rows() const { return std::ssize(starts) - 1; }
  int length(long row) const { return starts[row + 1] - starts[row]; }

  void sort_by_column() {
    for (long row = 0; row < rows(); ++row) {
      std::ranges::sort(entries.begin() + starts[row], entries.begin() + starts[row + 1], {},
                        &Entry::column);
    }
  }

  std::vector<int> starts;
  std::vector<Entry> entries;
};

}  // namespace paceline::suites

// The layout of tuned CUDA spmv, read as its kernels read it.
#include "../../suites/parboil/tuned/balanced_slices.hpp"

#include <gtest/gtest.h>

#include "../../suites/parboil/tuned/popular_columns.hpp"

namespace paceline::suites {
namespace {

// Row i has lengths[i] entries. All numbers are whole, so sums in any order are equal.
CompressedRows rows_of_lengths(const std::vector<int>& lengths) {
  SparseMatrix matrix{std::ssize(lengths), 97, {}};
  for (int row = 0; row < matrix.rows; ++row) {
    for (int k = 0; k < lengths[row]; ++k)
      matrix.entries.push_back({row, (row + 7 * k) % 97, 1.0 + k % 5});
  }
  return CompressedRows(matrix);
}

double term_of(const Entry& entry) {
  return entry.value * (entry.column + 1);
}

// An element that no lane writes stays -1.
std::vector<double> product_by_slices(const BalancedSlices& slices, long rows) {
  std::vector<double> y(rows + slices.partial_starts.back(), -1);
  for (long slice = 0; slice < slices.window_starts.back(); ++slice) {
    const auto targets = std::span(slices.targets).subspan(32 * slice, 32);
    std::vector<double> sums(32);
    for (long at = 32L * slices.slice_starts[slice]; at < 32L * slices.slice_starts[slice + 1];
         ++at)
      sums[at % 32] += term_of(slices.entries[at]);
    if (std::ranges::count(targets, targets[0]) == 32)
      std::ranges::fill(sums, std::accumulate(sums.begin(), sums.end(), 0.0));
    for (long lane = 0; lane < 32; ++lane) {
      if (targets[lane] >= 0) y.at(targets[lane]) = sums[lane];
    }
  }
  const auto partials = y.begin() + rows;
  for (long i = 0; i < std::ssize(slices.summed_rows); ++i) {
    y[slices.summed_rows[i]] = std::accumulate(partials + slices.partial_starts[i],
                                               partials + slices.partial_starts[i + 1], 0.0);
  }
  y.resize(rows);
  return y;
}

TEST(SpmvLayout, GivesEveryRowItsSumWhateverItsLength) {
  std::vector<int> lengths{0, 5000, 0, 256, 257, 512, 513};
  for (int length = 0; length < 70; ++length) lengths.push_back(length);
  lengths.insert(lengths.end(), 100, 0);
  const CompressedRows matrix = rows_of_lengths(lengths);
  std::vector<double> expected(lengths.size());
  for (const Entry& entry : matrix.entries) expected[entry.row] += term_of(entry);

  for (const long windows : {1, 7, 500}) {
    const BalancedSlices slices(matrix, {.windows = windows, .short_row = 32, .piece = 256});
    EXPECT_EQ(std::ssize(slices.window_starts), windows + 1);
    EXPECT_EQ(product_by_slices(slices, matrix.rows()), expected) << windows << " windows";
  }
}

TEST(SpmvLayout, SpreadsOneHugeRowOverTheWindows) {
  std::vector<int> lengths(10'000, 4);
  lengths[5] = 100'000;
  const BalancedSlices slices(rows_of_lengths(lengths),
                              {.windows = 10, .short_row = 32, .piece = 512});
  const long even_share = 140'000 / 32 / 10;
  for (int window = 0; window < 10; ++window) {
    const int steps = slices.slice_starts[slices.window_starts[window + 1]] -
                      slices.slice_starts[slices.window_starts[window]];
    EXPECT_LT(steps, even_share * 5 / 4);
  }
}

TEST(SpmvLayout, PopularColumnsAreNumberedAfterTheOthers) {
  std::vector<Entry> entries{{0, 3, 1}, {0, 8, 1}, {1, 8, 1}, {1, 5, 1}, {2, 8, 1}, {2, 3, 1}};
  EXPECT_EQ(renumber_popular(entries, 10, 2, 1), (std::vector{8, 3}));
  std::vector<int> columns(entries.size());
  std::ranges::transform(entries, columns.begin(), &Entry::column);
  EXPECT_EQ(columns, (std::vector{11, 10, 10, 5, 10, 11}));
}

TEST(SpmvLayout, EvenlyUsedColumnsAreNotPopular) {
  std::vector<Entry> entries = rows_of_lengths(std::vector<int>(97, 10)).entries;
  EXPECT_TRUE(renumber_popular(entries, 97, 4, 1).empty());
  EXPECT_LT(std::ranges::max(entries, {}, &Entry::column).column, 97);
}

}  // namespace
}  // namespace paceline::suites

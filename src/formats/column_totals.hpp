// Tells a row of totals, or of another statistic, from a benchmark that happens to be called "sum".
#pragma once

#include <functional>
#include <optional>
#include <queue>
#include <vector>

#include "formats/scan.hpp"
#include "model/text.hpp"

namespace paceline {

class ColumnTotals {
 public:
  enum class Kind { none, total, sum_or_mean, median, least, most, deviation, count };

  // Takes each row in turn. A total has a label such as Total, Average or Max, and numbers that sum
  // up the rows above. Throws if it says Total, and only some of its numbers do.
  bool is_total(const Strings& fields, const TextLine& line);

  // Call it after the last row. Throws if the first row, taken for a benchmark, was their total.
  void refuse_total_on_top() const;

 private:
  struct Column {
    double count = 0;
    double sum = 0;
    double squares = 0;  // of the distances from the mean
    double log_sum = 0;
    double since_total = 0;  // the sum that a subtotal has
    double least = 0;
    double most = 0;
    std::priority_queue<double> lower_half;  // it has the middle value of an odd number
    std::priority_queue<double, std::vector<double>, std::greater<>> upper_half;

    void add(double value);
    bool learns_nothing_from(double value) const;
    std::vector<double> statistics(Kind kind) const;
  };

  std::pair<int, int> count_fits(const Strings& fields, Kind kind) const;

  std::vector<Column> columns_;
  std::size_t rows_ = 0;
  std::optional<std::pair<Strings, TextLine>> top_;  // the first row, if it says Total
};

}  // namespace paceline

// Tells a spreadsheet's row of totals from a benchmark that happens to be called "sum".
#pragma once

#include <vector>

#include "formats/scan.hpp"
#include "model/text.hpp"

namespace paceline {

class ColumnTotals {
 public:
  // Takes each row in turn. A total has a label such as Total or Average, and numbers that sum up
  // the rows above. Throws if it has the label, and only some of its numbers do.
  bool is_total(const Strings& fields, const TextLine& line);

 private:
  struct Column {
    double count = 0;
    double sum = 0;
    double log_sum = 0;
    double since_total = 0;  // the sum that a subtotal has
    double least = 0;
    double most = 0;

    void add(double value);
    bool learns_nothing_from(double value) const;
    bool is_summed_up_by(double value) const;
  };

  std::vector<Column> columns_;
  std::size_t rows_ = 0;
};

}  // namespace paceline

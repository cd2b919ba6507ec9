// sneaker's CSV: a row for each data set, and a column of microseconds for each result file.
#pragma once

#include "kinds/futhark/driver/reports.hpp"
#include "model/text.hpp"

namespace paceline {

struct SneakerColumn {
  std::string name;
  std::vector<FutharkRow> rows;
};

// `n` is the argument at that position, or the data set's name where that does not show it. Throws
// UserError if no data set can have such an argument.
std::string sneaker_table(const std::vector<SneakerColumn>& columns, std::size_t argument);

}  // namespace paceline

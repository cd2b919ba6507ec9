// A name on the command line: a suite, a benchmark, or a case with some or all of its parameters.
#pragma once

#include <optional>

#include "model/description.hpp"
#include "suite/column.hpp"

namespace paceline {

struct Selector {
  std::string name;  // in lower case; empty for everything
  Axes params;
  std::optional<Column> column;

  // The benchmark itself, or one in the suite of that name.
  bool selects(const std::string& benchmark) const;
};

// The first part of such a name, in lower case.
inline std::string suite_in(const std::string& text) {
  return lower_case(text.substr(0, text.find_first_of("/@")));
}

// stream, stream/triad, stream/triad/n=1000/type=f64@omp:tuned
Selector parse_selector(const std::string& text);

}  // namespace paceline

// Chooses cases by name: a suite, a benchmark or a case on the command line, --filter and
// --exclude.
#pragma once

#include <optional>
#include <vector>

#include "model/case_id.hpp"
#include "model/description.hpp"
#include "model/text.hpp"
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

// Throws UserError for a pattern that is neither a valid expression nor one of the names.
//
// A pattern that is exactly a case's name, its name without the back end, or its benchmark's name,
// stands for just that. Any other is a regular expression to look for in those names.
std::vector<bool> passes_filters(const std::vector<CaseId>& cases, const Strings& filters,
                                 const Strings& excludes);

}  // namespace paceline

// Back ends with their variants, as `-b` and case names give them.
#pragma once

#include <string>
#include <vector>

#include "model/text.hpp"

namespace paceline {

struct Column {
  std::string backend;
  std::string variant;  // in a choice, empty means all

  bool covers(const Column& other) const {
    return backend == other.backend && (variant.empty() || variant == other.variant);
  }
  bool operator==(const Column&) const = default;
};

using Columns = std::vector<Column>;

// "omp" or "cuda:tuned", in any letter case.
Column parse_column(const std::string& text);

// Each text is a list with commas.
Columns parse_columns(const Strings& lists);

// No choice at all covers everything.
bool is_chosen(const Columns& choice, const Column& column);

}  // namespace paceline

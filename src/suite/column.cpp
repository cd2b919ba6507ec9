#include "suite/column.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace paceline {

Column parse_column(const std::string& text) {
  const Strings parts = split(lower_case(trim(text)), ':');
  if (parts.size() > 2 || parts.front().empty() || parts.back().empty()) {
    throw UserError("\"{}\" is no back end; write BACKEND or BACKEND:VARIANT, as in cuda:tuned",
                    text);
  }
  return {parts[0], parts.size() == 2 ? parts[1] : ""};
}

Columns parse_columns(const Strings& lists) {
  Columns columns;
  for (const std::string& list : lists) {
    for (const std::string& text : split(list, ',')) columns.push_back(parse_column(text));
  }
  return columns;
}

bool is_chosen(const Columns& choice, const Column& column) {
  return choice.empty() ||
         std::ranges::any_of(choice, [&](const Column& each) { return each.covers(column); });
}

}  // namespace paceline

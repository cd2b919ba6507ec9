#include "output/tables/comparison_table.hpp"

#include "output/tables/comparison_text.hpp"

namespace paceline {

std::string terminal_table(const Comparison& comparison, Style style) {
  std::string text = paragraph("", printable(comparison_sides(comparison)), style, Colour::bold);
  for (const std::string& warning : comparison_warnings(comparison)) {
    text += paragraph("", printable(warning), style, Colour::yellow);
  }
  if (!comparison.cases.empty()) {
    text += "\n" + render_text_rows(verdict_columns(), verdict_rows(comparison), style) + "\n";
  }
  text += paragraph("", comparison_totals(comparison), style, Colour::bold);
  text += paragraph("", comparison_method(comparison), style, Colour::dim);
  return text;
}

}  // namespace paceline

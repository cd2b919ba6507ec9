// What the terminal and Markdown say about a comparison. Text without a Style is unescaped.
#pragma once

#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "output/tables/table_options.hpp"
#include "output/tables/terminal_text.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {

// Names cases with their machine if there are several, and without their driver if it is the same
// for all.
class CaseNamer {
 public:
  explicit CaseNamer(const std::vector<CaseVerdict>& cases);
  std::string operator()(const CaseVerdict& verdict) const;

 private:
  bool with_column_ = false;
  bool with_machine_ = false;
};

Colour verdict_colour(Verdict verdict);

std::vector<TextColumn> verdict_columns();

// Slower, faster, failed or less accurate.
bool has_changed(const CaseVerdict& verdict);

// Changed cases first and the worst on top. The cases that are the same come last.
std::vector<const CaseVerdict*> verdicts_in_order(const Comparison& comparison);
std::vector<TextRow> verdict_rows(const Comparison& comparison);

// "2 slower, 1 faster; 1 less accurate", "No change".
std::string comparison_headline(const Comparison& comparison);
// "HEAD against main".
std::string comparison_sides(const Comparison& comparison);
// The counts and the geometric mean.
std::string comparison_totals(const Comparison& comparison);
// Whether the sides were paired, the margin, and what the figures mean.
std::string comparison_method(const Comparison& comparison);
Strings comparison_warnings(const Comparison& comparison);

std::string terminal_table(const Comparison& comparison, Style style,
                           const TableOptions& options = {});

// Shows a comparison's intervals narrowing while it goes on.
// A line per case, open ones first, each narrower than the terminal and without a line break.
// If there are more than `most_lines` cases, the last line counts the rest.
std::vector<std::string> live_lines(const std::vector<CaseVerdict>& cases, double margin,
                                    Style style, std::size_t most_lines);

}  // namespace paceline

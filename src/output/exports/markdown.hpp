// Runs and comparisons as GitHub's Markdown, in which users' text stays plain text.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/comparison.hpp"
#include "output/tables/table_options.hpp"
#include "output/tables/text_table.hpp"

namespace paceline {

// Safe inside a line or a table's cell.
std::string markdown_text(std::string_view text);

// Rows' notes, if there are any, make a last column.
std::string markdown_table(std::vector<TextColumn> columns, std::span<const TextRow> rows);

// Hidden until it is clicked. `summary` must be safe as HTML.
std::string markdown_fold(const std::string& summary, const std::string& body);

std::string markdown_report(const Run& run, const TableOptions& options = {});
std::string markdown_report(const Comparison& comparison, const TableOptions& options = {});

// Tables lose rows from their ends, where the least changed cases are, and say how many. Folded
// tables give way first. Text that is too long even without any row is cut off.
std::string fit_markdown(const std::string& text, std::size_t most_bytes);

}  // namespace paceline

// Runs, comparisons and the list of stored runs as text, in each format that paceline writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/comparison.hpp"
#include "model/run_entry.hpp"
#include "output/tables/table_options.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {

enum class Format { table, json, csv, csv_long, markdown, gbench, pts, html, svg, png, pdf, jgr };

bool is_figure_format(Format format);

// Both take any letter case, and throw a UserError that lists the known ones.
Format parse_format(const std::string& name);
Format format_of_file(const std::filesystem::path& file);

// For the formats up to `pts`. Ends in a line break. Throws UserError for runs and comparisons
// together as CSV.
std::string render(const std::vector<Record>& records, Format format, Style style,
                   const TableOptions& options = {});

std::string render_runs(const std::vector<RunEntry>& entries, Format format, Style style);

}  // namespace paceline

// A history as text, in each format that has one.
#pragma once

#include "analysis/history.hpp"
#include "output/exports/output.hpp"
#include "output/tables/run_findings.hpp"

namespace paceline {

// "2 steps in 40 cases, over 120 runs".
std::string history_headline(const History& history);

// What a step is, and how often one is false.
std::string history_method(const History& history);

// A row for each step, with its `bisect` command as the note.
FindingsTable steps_table(const std::vector<HistoryStep>& steps);

// The cells of a CSV row that belong to a line, and those that belong to a run. A value follows.
inline constexpr const char* history_csv_heading =
    "case,name,machine,metric,unit,started,revision,value\n";
std::string line_csv(const History& history, const CaseHistory& each, const HistoryLine& line);
std::string run_csv(const HistoryRun& run);

// Throws UserError for a format that cannot hold a history.
std::string render_history(const History& history, Format format, Style style);

// Without "-dirty". Empty unless the run's revision is a hash.
std::string commit_of(const Provenance& about);

// Empty unless the commit is known and the repository has an http or https address.
std::string commit_link(const Provenance& about);
std::string range_link(const HistoryStep& step);

// abc1234..def5678, or why there is no range.
std::string commit_range(const HistoryStep& step);

// With the operands and options of the step's own run. Empty unless it is a slow-down between two
// commits.
std::string bisect_line(const HistoryStep& step);

}  // namespace paceline

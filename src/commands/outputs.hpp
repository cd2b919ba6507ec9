// Where a command's results go, and the exit status that they make.
#pragma once

#include "commands/exports.hpp"
#include "commands/options.hpp"
#include "pipeline/execute/ending.hpp"

namespace paceline {

namespace exit_status {
inline constexpr int success = 0;
inline constexpr int case_failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int verdict = 3;
inline constexpr int interrupted = 130;
}  // namespace exit_status

struct Outputs {
  Format format = Format::table;  // of stdout
  Strings files;
  PlotOptions plot;
};

// A file that cannot be written, or that the command line names as an input, is refused here,
// before anything is measured.
void add_output_options(Flags& flags, Outputs& outputs);

// For a command that has only these two.
void add_table_or_json_option(Flags& flags, Format& format);

// Throws UserError unless --relative-to is empty or names a column of these results, of which only
// the ids and machines are read. Where a figure is drawn it may name a line, so the figure judges.
void require_reference_column(const std::vector<const Result*>& results, const Outputs& outputs);

// To stdout and to the files. Comparisons that stdout's format leaves out go to stderr. A file that
// cannot be made is reported after all the others have been written.
void write_outputs(const Findings& findings, const Outputs& outputs);

// The same, with this text for stdout.
void write_outputs(const Findings& findings, const Outputs& outputs, const std::string& printed);

// With masks in place of secrets. Throws UserError if stdout does not take it.
void print_result(const std::string& text);

// Each on stderr, with its log.
int report_failures(const std::vector<Result>& failures, Console& console);

// Warns of unresolved cases.
int verdict_status(const std::vector<Record>& comparisons, const VerdictOptions& options,
                   Console& console);

// Of a command whose measuring did not finish.
int unfinished_status(Ending ending);

}  // namespace paceline

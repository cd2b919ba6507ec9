// The list of stored runs that `paceline runs` prints.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "output/exports/markdown.hpp"
#include "output/exports/output.hpp"
#include "output/exports/writers.hpp"

namespace paceline {
namespace {

const char* entry_kind(const RunEntry& entry) {
  return entry.is_comparison ? "comparison" : "run";
}

std::string runs_json(const std::vector<RunEntry>& entries) {
  Json json = Json::array();
  for (const RunEntry& entry : entries) {
    json.push_back({{"id", entry.id},
                    {"reference", entry.reference},
                    {"kind", entry_kind(entry)},
                    {"name", entry.about.name},
                    {"started", entry.about.started},
                    {"complete", entry.about.complete},
                    {"cases", entry.cases},
                    {"failures", entry.failures},
                    {"revision", entry.about.revision},
                    {"command_line", entry.about.command_line}});
  }
  return dump_json(json, 1) + "\n";
}

std::string runs_csv(const std::vector<RunEntry>& entries) {
  std::string text =
      "id,reference,kind,name,started,complete,cases,failures,revision,command_line\n";
  for (const RunEntry& entry : entries) {
    const Provenance& about = entry.about;
    text += fmt::format("{},{},{},{},{},{},{},{},{},{}\n", entry.id, csv_text(entry.reference),
                        entry_kind(entry), csv_text(about.name), csv_text(about.started),
                        about.complete, entry.cases, entry.failures, csv_text(about.revision),
                        csv_text(about.command_line));
  }
  return text;
}

TextRow entry_row(const RunEntry& entry) {
  const std::string holds =
      join_present({counted(entry.cases, entry.is_comparison ? "verdict" : "case"),
                    entry.failures == 0 ? "" : fmt::format("{} failed", entry.failures),
                    entry.about.complete ? "" : "incomplete"},
                   ", ");
  return {{std::to_string(entry.id), printable(entry.reference), printable(entry.about.started),
           holds, printable(entry.about.command_line)}};
}

}  // namespace

std::string render_runs(const std::vector<RunEntry>& entries, Format format, Style style) {
  if (format == Format::json) return runs_json(entries);
  if (format == Format::csv || format == Format::csv_long) return runs_csv(entries);
  if (entries.empty()) return "No runs are stored yet.\n";

  const std::vector<TextColumn> columns{
      {"number", true}, {"run"}, {"started"}, {"holds"}, {"command"}};
  std::vector<TextRow> rows;
  rows.reserve(entries.size());
  for (const RunEntry& entry : entries) rows.push_back(entry_row(entry));
  return format == Format::markdown ? markdown_table(columns, rows)
                                    : render_text_rows(columns, rows, style);
}

}  // namespace paceline

#include "dropins/ur/markdown.hpp"

#include "output/exports/markdown.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

// GitHub takes 65,536 characters, and a workflow adds some of its own.
constexpr std::size_t longest_short_ur_report = 64'000;

std::string ur_commands_section(const Run& run) {
  std::string text;
  for (const Result& result : run.results) {
    if (result.command.empty()) continue;
    text += "\n" + markdown_text(result.id.name()) + "\n\n";
    for (const std::string& line : printable_lines(result.command)) text += "    " + line + "\n";
  }
  if (text.empty()) return "";
  return markdown_fold("Environments and commands", text.substr(1));
}

}  // namespace

std::string ur_markdown(const std::vector<Record>& runs, const std::vector<Record>& comparisons,
                        bool is_full) {
  std::string text = "# Summary\n";
  if (comparisons.empty()) text += "\nThere is nothing to compare.\n";
  for (const Record& each : comparisons) text += "\n" + markdown_report(std::get<Comparison>(each));
  std::string results;
  std::string details;
  for (const Record& each : runs) {
    results += "\n" + markdown_report(std::get<Run>(each));
    details += ur_commands_section(std::get<Run>(each));
  }
  if (!results.empty()) results.insert(0, "\n# Results\n");
  if (!details.empty()) details.insert(0, "\n# Details\n");

  const char* cut = "\nThe rest is left out for its length; `--output-markdown full` has it.\n";
  if (!is_full && text.size() > longest_short_ur_report) {
    return text.substr(0, text.rfind('\n', longest_short_ur_report) + 1) + cut;
  }
  for (const std::string* section : {&results, &details}) {
    if (!is_full && text.size() + section->size() > longest_short_ur_report) return text + cut;
    text += *section;
  }
  return text;
}

}  // namespace paceline

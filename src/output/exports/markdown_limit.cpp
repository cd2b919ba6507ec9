#include "output/exports/markdown_limit.hpp"

#include <algorithm>
#include <vector>

#include "model/text.hpp"

namespace paceline {
namespace {

constexpr std::size_t room_for_a_count = 50;

// Text that stays, and then the rows of a table.
struct Section {
  std::string kept;
  std::vector<std::string_view> rows;
  bool is_folded = false;
  std::size_t rows_shown = 0;
};

std::vector<Section> sections_of(std::string_view text) {
  std::vector<Section> sections(1);
  int folds = 0;
  int table_lines = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    table_lines = line.starts_with('|') ? table_lines + 1 : 0;
    if (line.starts_with("<details")) ++folds;
    if (line.starts_with("</details")) --folds;
    if (table_lines > 2) {  // below the headings and the rule
      sections.back().rows.push_back(line);
      sections.back().is_folded = folds > 0;
      continue;
    }
    if (!sections.back().rows.empty()) sections.emplace_back();
    sections.back().kept += line;
  }
  return sections;
}

// Tables take a row each in turn, so that each keeps its worst.
void share_room(std::vector<Section>& sections, bool are_folded, std::size_t& room) {
  std::vector<Section*> open;
  for (Section& section : sections) {
    if (section.is_folded == are_folded) open.push_back(&section);
  }
  while (!open.empty()) {
    std::erase_if(open, [&](Section* each) {
      if (each->rows_shown == each->rows.size() || each->rows[each->rows_shown].size() > room)
        return true;
      room -= each->rows[each->rows_shown++].size();
      return false;
    });
  }
}

std::string cut_off(const std::string& text, std::size_t most_bytes) {
  const std::string ending = "\n\nThe rest is left out for its length.\n";
  std::size_t end = most_bytes - ending.size();
  while (end > 0 && (text[end] & 0xc0) == 0x80) --end;  // not within a character
  return text.substr(0, end) + ending;
}

}  // namespace

std::string fit_markdown(const std::string& text, std::size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  std::vector<Section> sections = sections_of(text);
  std::size_t needed = 0;
  for (const Section& section : sections) needed += section.kept.size() + room_for_a_count;
  // Where a run's messages alone are too long, the rows at the top still matter more.
  std::size_t room = most_bytes - std::min(needed, most_bytes / 2);
  share_room(sections, false, room);
  share_room(sections, true, room);

  std::string fitted;
  for (const Section& section : sections) {
    fitted += section.kept;
    for (std::size_t row = 0; row < section.rows_shown; ++row) fitted += section.rows[row];
    const std::size_t left_out = section.rows.size() - section.rows_shown;
    if (left_out > 0) fitted += "\nand " + counted(left_out, "more row") + "\n";
  }
  return fitted.size() <= most_bytes ? fitted : cut_off(fitted, most_bytes);
}

}  // namespace paceline

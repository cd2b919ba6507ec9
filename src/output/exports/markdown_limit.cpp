#include "output/exports/markdown_limit.hpp"

#include <algorithm>
#include <vector>

#include "model/text.hpp"

namespace paceline {
namespace {

constexpr std::size_t room_for_a_count = 50;

// Text that stays, and then the rows of a table.
struct Stretch {
  std::string kept;
  std::vector<std::string_view> rows;
  bool is_folded = false;
  std::size_t rows_shown = 0;
};

std::vector<Stretch> stretches_of(std::string_view text) {
  std::vector<Stretch> stretches(1);
  int folds = 0;
  int table_lines = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
    text.remove_prefix(line.size());
    table_lines = line.starts_with('|') ? table_lines + 1 : 0;
    if (line.starts_with("<details")) ++folds;
    if (line.starts_with("</details")) --folds;
    if (table_lines > 2) {  // below the headings and the rule
      stretches.back().rows.push_back(line);
      stretches.back().is_folded = folds > 0;
      continue;
    }
    if (!stretches.back().rows.empty()) stretches.emplace_back();
    stretches.back().kept += line;
  }
  return stretches;
}

// Tables take a row each in turn, so that each keeps its worst.
void share_room(std::vector<Stretch>& stretches, bool are_folded, std::size_t& room) {
  std::vector<Stretch*> open;
  for (Stretch& stretch : stretches) {
    if (stretch.is_folded == are_folded) open.push_back(&stretch);
  }
  while (!open.empty()) {
    std::erase_if(open, [&](Stretch* each) {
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
  std::vector<Stretch> stretches = stretches_of(text);
  std::size_t needed = 0;
  for (const Stretch& stretch : stretches) needed += stretch.kept.size() + room_for_a_count;
  // Where a run's messages alone are too long, the rows at the top still matter more.
  std::size_t room = most_bytes - std::min(needed, most_bytes / 2);
  share_room(stretches, false, room);
  share_room(stretches, true, room);

  std::string fitted;
  for (const Stretch& stretch : stretches) {
    fitted += stretch.kept;
    for (std::size_t row = 0; row < stretch.rows_shown; ++row) fitted += stretch.rows[row];
    const std::size_t left_out = stretch.rows.size() - stretch.rows_shown;
    if (left_out > 0) fitted += "\nand " + counted(left_out, "more row") + "\n";
  }
  return fitted.size() <= most_bytes ? fitted : cut_off(fitted, most_bytes);
}

}  // namespace paceline

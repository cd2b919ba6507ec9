// Finds out whether a pattern has captured only a part of a number, such as 250.5 of 1,250.5.
#include <algorithm>
#include <string>
#include <utility>

#include "model/text.hpp"
#include "patterns/pattern.hpp"

namespace paceline {
namespace {

constexpr std::size_t longest_number_part = 64;

// What joins digits: an exponent, the minutes of 1:23.5 and 1m23.5s, and the marks of locales,
// among them a typographic apostrophe, and narrow and no-break spaces.
std::string number_joint() {
  return R"((?:[eE][-+]?|m |[:m.,'_]|\xc2\xa0|\xe2\x80[\x89\x99\xaf]))";
}

// Whether the pattern captures something else, or nothing, once the joint is another character.
bool asks_for(std::string_view joint, std::string_view group, std::string_view line,
              const Pattern& pattern) {
  if (joint.empty()) return false;
  std::string changed(line);
  changed.replace(joint.data() - line.data(), joint.size(), joint.size(), '#');
  const auto found = pattern.first_in(changed);
  if (!found) return true;
  const std::string_view now = trim(found->at(1));
  return now.size() != group.size() || now.data() - changed.data() != group.data() - line.data();
}

struct NumberPart {
  std::string_view text;
  std::string_view joint;  // in `text`, next to the group; empty if digits touch
};

// Each pattern has these two as its groups.
NumberPart part_found_by(const Pattern& pattern, std::string_view text) {
  const auto found = pattern.first_in(text);
  return found ? NumberPart{found->at(1), found->at(2)} : NumberPart{};
}

NumberPart part_before(std::string_view text) {
  // Digits that end a word, as in f32, begin no number, unless nothing but a point follows them.
  static const Pattern joined(R"((?:^|\W)((?:\d+)" + number_joint() + R"()*\d+()" + number_joint() +
                              ")?)$");
  static const Pattern touching(R"((\d+(\.)?)$)");
  static const Pattern sign_or_point(R"((?:^|[\s=:(\[])((-?\.|-|\xe2\x88\x92))$)");
  static const Pattern hexadecimal(R"(\b(0[xX][[:xdigit:]]*)()$)");
  for (const Pattern* pattern : {&hexadecimal, &joined, &touching, &sign_or_point}) {
    if (const NumberPart part = part_found_by(*pattern, text); !part.text.empty()) return part;
  }
  return {};
}

NumberPart part_after(std::string_view text) {
  static const Pattern joined("^((" + number_joint() + R"()?\d+(?:)" + number_joint() +
                              R"(\d+)*))");
  static const Pattern multiple(R"(^(([kKMG]))(?:[\s,;)]|$))");
  const NumberPart part = part_found_by(joined, text);
  return part.text.empty() ? part_found_by(multiple, text) : part;
}

// Whether two numbers after this text are an index or a size, and then the value: after "run",
// "n=" or "sort/", or after a column of numbers. Anywhere else, they may be one.
bool announces_two_numbers(std::string_view text) {
  static const Pattern index(
      R"((?i)(?:^|[^a-z])(?:n|size|(?:run|iter|iteration|round|trial|rep|pass|step|epoch|thread|)"
      R"(worker|rank|case|test)s?)[\s:=]*$)");
  static const Pattern column(R"((?:(?:^|\s)[\d.]+\s+|\w/|#)$)");
  return index.is_found_in(text) || column.is_found_in(text);
}

// The parts round the group of a number whose thousands are set off by blanks, as in 1 250.5.
std::pair<NumberPart, NumberPart> spaced_parts(std::string_view before, std::string_view group,
                                               std::string_view after) {
  static const Pattern leading(R"((?:^|[^\w.,])([1-9]\d{0,2}(?: \d{3})*( ))$)");
  static const Pattern trailing(R"(^(( )\d{3}(?: \d{3})*(?:[.,]\d+)?)(?:\D|$))");
  static const Pattern grouped(R"([1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?)");
  static const Pattern further_column(R"(^ \d)");
  const NumberPart first = part_found_by(leading, before);
  const NumberPart last = group.find_first_of(".,") == std::string_view::npos
                              ? part_found_by(trailing, after)
                              : NumberPart{};
  const std::string number = std::string(first.text).append(group).append(last.text);
  if (!grouped.matches(number)) return {};
  const bool has_padded_group = number.find(" 0") != std::string::npos;
  before.remove_suffix(first.text.size());
  after.remove_prefix(last.text.size());
  if (!has_padded_group && (announces_two_numbers(before) || further_column.is_found_in(after)))
    return {};
  return {first, last};
}

}  // namespace

std::string_view number_around(std::string_view group, std::string_view line,
                               const Pattern& pattern) {
  group = trim(group);
  if (group.empty()) return {};
  const auto start = static_cast<std::size_t>(group.data() - line.data());
  const std::size_t reach = std::min(start, longest_number_part);
  const auto length_of = [&](const NumberPart& part) {
    return asks_for(part.joint, group, line, pattern) ? 0 : part.text.size();
  };
  const std::string_view left = line.substr(start - reach, reach);
  const std::string_view right = line.substr(start + group.size(), longest_number_part);
  const auto [spaced_before, spaced_after] = spaced_parts(left, group, right);
  const std::size_t before = std::max(length_of(part_before(left)), length_of(spaced_before));
  const std::size_t after = std::max(length_of(part_after(right)), length_of(spaced_after));
  if (before + after == 0) return {};
  return line.substr(start - before, before + group.size() + after);
}

}  // namespace paceline

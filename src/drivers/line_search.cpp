#include "drivers/line_search.hpp"

#include <charconv>
#include <iostream>
#include <map>

#include "formats/scan.hpp"
#include "model/text.hpp"
#include "process/interrupt.hpp"

#ifndef PACELINE_STATIC_WORKER
#include "patterns/pattern.hpp"
#endif

namespace paceline {
namespace {

// The request is "search,PATTERN,TEXT". The answer is "none" or "LINE,GROUP,LONGER_NUMBER". Text is
// in hexadecimal, since it may hold any byte.
constexpr std::string_view search_request = "search,";
constexpr const char* nothing_found = "none";

std::string to_hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  hex.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) hex.append({digits[byte / 16], digits[byte % 16]});
  return hex;
}

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t at = 0; at + 2 <= hex.size(); at += 2) {
    unsigned char byte = 0;
    std::from_chars(&hex[at], &hex[at] + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

}  // namespace

#ifdef PACELINE_STATIC_WORKER

std::optional<LineMatch> first_match_in(std::string_view text, const std::string& pattern) {
  std::cout << search_request << to_hex(pattern) << ',' << to_hex(text) << '\n' << std::flush;
  const std::string answer = next_input_line();
  if (answer == nothing_found) return std::nullopt;
  const Strings fields = split(answer, ',');
  return LineMatch{std::stoul(fields.at(0)), from_hex(fields.at(1)), from_hex(fields.at(2))};
}

#else

std::optional<LineMatch> first_match_in(std::string_view text, const std::string& pattern) {
  constexpr std::size_t longest_kept = 200;
  thread_local std::map<std::string, Pattern> compiled;
  const Pattern& expression = compiled.try_emplace(pattern, pattern).first->second;
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    const auto groups = expression.first_in(line->raw);
    if (!groups) continue;
    const std::string_view group = groups->size() > 1 ? trim(groups->at(1)) : "";
    const std::string_view longer = number_around(group, line->raw, expression);
    const auto kept = [](std::string_view part) {
      return std::string(part.substr(0, longest_kept)) + (part.size() > longest_kept ? "..." : "");
    };
    return LineMatch{line->number, kept(group), kept(longer)};
  }
  return std::nullopt;
}

std::optional<std::string> answer_search(const std::string& line) {
  if (!line.starts_with(search_request)) return std::nullopt;
  const std::string_view fields = std::string_view(line).substr(search_request.size());
  const std::size_t comma = fields.find(',');
  const auto found =
      first_match_in(from_hex(fields.substr(comma + 1)), from_hex(fields.substr(0, comma)));
  if (!found) return nothing_found;
  return fmt::format("{},{},{}", found->line, to_hex(found->group), to_hex(found->longer_number));
}

#endif

}  // namespace paceline

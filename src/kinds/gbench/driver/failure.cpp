#include "kinds/gbench/driver/failure.hpp"

#include <algorithm>
#include <array>

#include "formats/scan.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

// The time, its unit, the CPU time, its unit again.
bool has_gbench_times(const Words& words) {
  constexpr std::array<std::string_view, 4> units{"ns", "us", "ms", "s"};
  for (std::size_t i = 2; i + 2 < words.size(); ++i) {
    if (std::ranges::count(units, words[i]) > 0 && words[i + 2] == words[i]) return true;
  }
  return false;
}

bool is_gbench_date(std::string_view line) {
  return line.size() >= 19 && line.find_first_not_of("0123456789-+:T ") == std::string_view::npos;
}

bool is_gbench_talk(std::string_view line) {
  constexpr std::array starts{"Run on (", "CPU Caches:",   "  L1 ",         "  L2 ", "  L3 ",
                              "  L4 ",    "Load Average:", "***WARNING***", "-----"};
  return (line.starts_with("Benchmark ") && has_text(line, " Iterations")) ||
         has_gbench_times(words_of(line)) ||
         std::ranges::any_of(starts, [&](const char* start) { return line.starts_with(start); });
}

}  // namespace

std::string without_gbench_talk(const std::string& output) {
  // From version 1.8 on, this warning has no line break, and so runs into what follows it.
  constexpr std::string_view warning_end = "for 30-seconds.";
  std::string rest;
  bool follows_date = false;
  for (const std::string& printed : split(output, '\n')) {
    const std::size_t at = printed.rfind(warning_end);
    const std::string line =
        at == std::string::npos ? printed : printed.substr(at + warning_end.size());
    const bool names_program = follows_date && line.starts_with("Running ");
    follows_date = is_gbench_date(line);
    if (!follows_date && !names_program && !is_gbench_talk(line)) rest += line + "\n";
  }
  return rest;
}

}  // namespace paceline

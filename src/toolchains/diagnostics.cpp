#include "toolchains/diagnostics.hpp"

#include <algorithm>
#include <array>

#include "model/secrets.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

constexpr int most_errors = 3;
constexpr std::size_t most_error_lines = 12;
constexpr std::size_t longest_error_line = 300;

bool reports_error(const std::string& line) {
  constexpr std::array marks{"error:",      "error #",   "undefined reference", "cannot find",
                             "CMake Error", "fatal   :", "multiple definition"};
  return std::ranges::any_of(
      marks, [&](const char* mark) { return line.find(mark) != std::string::npos; });
}

}  // namespace

std::string first_errors(std::string_view compiler_output) {
  const Strings lines = split(trim(compiler_output), '\n');
  Strings kept;
  int errors = 0;
  bool after_error = false;
  for (const std::string& line : lines) {
    const bool is_error = reports_error(line);
    if ((is_error && ++errors > most_errors) || kept.size() == most_error_lines) break;
    after_error = is_error || (after_error && line.starts_with(' '));  // source lines are indented
    if (after_error) kept.push_back(line);
  }
  if (kept.empty()) {
    kept.assign(lines.end() - std::min<std::ptrdiff_t>(std::ssize(lines), 5), lines.end());
  }
  for (std::string& line : kept) line = masked(line).substr(0, longest_error_line);
  return join(kept, "\n");
}

}  // namespace paceline

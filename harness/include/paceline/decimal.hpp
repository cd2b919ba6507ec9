// Reads a decimal number in any locale. Android's libc++ has no std::from_chars for double.
#pragma once

#include <cerrno>
#include <clocale>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

namespace paceline::detail {

// All of the text must be the number, without blanks or a plus sign before it, and within the range
// of a double. "inf" and "nan" count as numbers.
inline std::optional<double> decimal_number(std::string_view word) {
  static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  const std::string text(word);
  if (text.empty() || text[0] <= ' ' || text[0] == '+' ||
      text.find_first_of("xX") != std::string::npos)
    return std::nullopt;
  char* end = nullptr;
  errno = 0;
  const double number = strtod_l(text.c_str(), &end, plain);
  const bool is_out_of_range = errno == ERANGE && (number == 0 || number > 1 || number < -1);
  if (end != text.c_str() + text.size() || is_out_of_range) return std::nullopt;
  return number;
}

}  // namespace paceline::detail

#include "formats/scan.hpp"

#include <algorithm>
#include <cmath>

#include "include/paceline/decimal.hpp"
#include "model/text.hpp"

namespace paceline {

UserError TextLine::error(std::string_view problem) const {
  return UserError("line {}: {}", number, problem);
}

double TextLine::number_from(std::string_view word) const {
  if (const auto value = finite_number(word)) return *value;
  throw error(fmt::format("expected a number such as 1234.5, found \"{:.40}\"", word));
}

double TextLine::fixed_number_from(std::string_view word, std::size_t decimals) const {
  const auto point = word.find('.');
  if (unended && (point == std::string_view::npos || word.size() - point - 1 < decimals)) {
    throw error("its last number lacks digits; the file may be cut off");
  }
  return number_from(word);
}

std::optional<TextLine> LineScanner::next() {
  while (!rest_.empty()) {
    const auto is_break = [](char letter) { return letter == '\n' || letter == '\r'; };
    const std::string_view raw(rest_.begin(), std::ranges::find_if(rest_, is_break));
    rest_.remove_prefix(raw.size());
    const bool unended = rest_.empty();
    if (!unended) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++number_;
    if (const std::string_view text = trim(raw); !text.empty()) {
      return TextLine{text, raw, number_, unended};
    }
  }
  return {};
}

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::optional<std::string_view> text_after(std::string_view text, std::string_view marker) {
  const auto at = text.find(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return trim(text.substr(0, text.find_first_of("\r\n")));
}

Words words_of(std::string_view text) {
  Words words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(" \t")));
  }
  return words;
}

std::optional<double> finite_number(std::string_view word) {
  const std::optional<double> value = detail::decimal_number(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

// The word after # is in the user's language.
bool is_spreadsheet_error(std::string_view cell) {
  if (cell.starts_with("Err:")) return is_digits(cell.substr(4));
  if (!cell.starts_with('#') || cell.size() < 3 || has_text(cell, " ")) return false;
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  if (std::ranges::any_of(cell, is_lower)) return false;
  return cell.ends_with('!') || cell.ends_with('?') || cell.starts_with("#N") ||
         cell.find_first_not_of('#') == std::string_view::npos;
}

bool stands_for_no_number(std::string_view cell) {
  return is_spreadsheet_error(cell) || lower_case(cell) == "n/a";
}

// Such as "Validation failed on a[]", "FAILED validation of sum" or "Result's are incorrect", but
// not "failed to load the validation layer" or "verification: 0 failures".
bool reports_failed_check(std::string_view line) {
  const std::string lowered = lower_case(line);
  const auto has_any = [](std::string_view text, std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](auto part) { return has_text(text, part); });
  };
  if (has_any(lowered, {"are incorrect", "result is incorrect", "failed validat", "failed verif",
                        "failed to validate", "failed to verify"})) {
    return true;
  }
  const std::size_t check = std::min(lowered.find("validation"), lowered.find("verification"));
  if (check == std::string::npos) return false;
  const std::string_view rest = std::string_view(lowered).substr(check);
  const bool counts_none = has_any(rest, {" 0 fail", "no fail"}) || rest.ends_with("failures: 0");
  return !counts_none && has_any(rest, {"fail", "unsuccessful", "not pass"});
}

std::string without_markup(std::string text) {
  if (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  if (!has_text(text, "\x1b[")) return text;
  std::size_t kept = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\x1b' && text[i + 1] == '[') {
      i = std::min(text.find_first_not_of("0123456789;?", i + 2), text.size());
    } else {
      text[kept++] = text[i];
    }
  }
  text.resize(kept);
  return text;
}

}  // namespace paceline

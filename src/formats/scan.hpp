// Takes the text that tools print apart into lines, words and numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/text.hpp"

namespace paceline {

using Words = std::vector<std::string_view>;

struct TextLine {
  std::string_view text;  // without blanks at either end
  std::string_view raw;   // without its line break
  std::size_t number = 0;
  bool unended = false;  // no line break follows it, so the text may be cut off there

  UserError error(std::string_view problem) const;

  // Throws unless all of `word` is a finite number.
  double number_from(std::string_view word) const;

  // The same for a line's last word, which its tool prints with this many decimals.
  double fixed_number_from(std::string_view word, std::size_t decimals) const;
};

// Steps through the lines that are not blank.
class LineScanner {
 public:
  explicit LineScanner(std::string_view text) : rest_(text) {}

  std::optional<TextLine> next();

 private:
  std::string_view rest_;
  std::size_t number_ = 0;
};

template <typename Test>
std::optional<std::string_view> first_line_that(std::string_view text, Test passes) {
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (passes(line->text)) return line->text;
  }
  return std::nullopt;
}

bool is_digits(std::string_view text);

// What follows the first `marker`, up to the end of its line and trimmed.
std::optional<std::string_view> text_after(std::string_view text, std::string_view marker);

Words words_of(std::string_view text);

// Empty unless all of `word` is a finite number.
std::optional<double> finite_number(std::string_view word);

// Such as #DIV/0!, #N/A, Err:502, or the #### of a column that is too narrow.
bool is_spreadsheet_error(std::string_view cell);

// A spreadsheet's error, or n/a.
bool stands_for_no_number(std::string_view cell);

// Whether a program says in this line that its answer is wrong.
bool reports_failed_check(std::string_view line);

// Without a byte order mark or a terminal's colour codes.
std::string without_markup(std::string text);

}  // namespace paceline

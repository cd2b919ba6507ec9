// Reads a Matrix Market file in coordinate form. A bad one is refused with its line's number.
#pragma once

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <fstream>
#include <paceline/decimal.hpp>
#include <paceline/paceline.hpp>
#include <string_view>

#include "sparse.hpp"

namespace paceline::suites {

class MatrixMarketReader {
 public:
  explicit MatrixMarketReader(const std::string& path) : path_(path), file_(path) {
    if (!file_) Case::refuse(path + ": " + std::strerror(errno));
  }

  SparseMatrix read() {
    read_banner();
    const long count = read_size();
    for (long index = 0; index < count; ++index) {
      if (!next_data_line()) {
        refuse("the file ends after " + std::to_string(index) + " of " + std::to_string(count) +
               " entries");
      }
      read_entry();
    }
    if (next_data_line())
      refuse("there are more than the " + std::to_string(count) + " entries declared");
    return std::move(matrix_);
  }

 private:
  static constexpr long longest_line = 65'536;
  static constexpr long most_title_lines = 20;

  [[noreturn]] void refuse(const std::string& cause) const {
    Case::refuse(path_ + ":" + std::to_string(max(line_number_, 1L)) + ": " + cause);
  }

  // Splits the next line into lower-case words.
  bool next_line() {
    file_.getline(line_.data(), longest_line);
    if (file_.bad()) refuse(std::strerror(errno));
    if (file_.gcount() == 0) return false;
    ++line_number_;
    if (file_.fail()) refuse("the line is longer than 64 KiB");
    const auto end = line_.begin() + file_.gcount() - (file_.eof() ? 0 : 1);
    if (std::find(line_.begin(), end, '\0') != end) {
      refuse("this is no plain text; unpack it, or save it as UTF-8");
    }
    std::transform(line_.begin(), end, line_.begin(),
                   [](unsigned char letter) { return std::tolower(letter); });

    std::string_view rest(line_.begin(), end);
    if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
    words_.clear();
    while (!rest.empty()) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r,;"));
      if (!word.empty()) words_.push_back(word);
      rest.remove_prefix(min(word.size() + 1, rest.size()));
    }
    return true;
  }

  bool next_data_line() {
    while (next_line()) {
      if (!words_.empty() && !words_[0].starts_with('%')) return true;
    }
    return false;
  }

  void read_banner() {
    while (words_.empty() || !words_[0].ends_with("%matrixmarket")) {
      if (line_number_ <= most_title_lines && next_line()) continue;
      line_number_ = 1;
      refuse("there is no line such as \"%%MatrixMarket matrix coordinate real general\"");
    }
    if (words_.size() != 5) refuse("the banner needs five words, on a line of their own");
    require_one_of(words_[1], {"matrix"});
    require_one_of(words_[2], {"coordinate"});
    require_one_of(words_[3], {"real", "integer", "pattern"});
    require_one_of(words_[4], {"general", "symmetric", "skew-symmetric"});
    has_values_ = words_[3] != "pattern";
    if (words_[4] != "general") mirror_sign_ = words_[4] == "symmetric" ? 1 : -1;
  }

  void require_one_of(std::string_view word, std::initializer_list<std::string_view> known) const {
    if (std::ranges::count(known, word) > 0) return;
    std::string listed;
    for (const std::string_view each : known)
      listed.append(listed.empty() ? "" : ", ").append(each);
    refuse(quoted(word) + " is not supported; it takes " + listed);
  }

  long read_size() {
    if (!next_data_line() || words_.size() != 3)
      refuse("expected the numbers of rows, columns and entries");
    matrix_.rows = whole_number(words_[0], "the number of rows", most_rows);
    matrix_.columns = whole_number(words_[1], "the number of columns", most_rows);
    if (mirror_sign_ != 0 && matrix_.rows != matrix_.columns)
      refuse("a symmetric matrix must be square");
    return whole_number(words_[2], "the number of entries", most_entries);
  }

  void read_entry() {
    if (words_.size() != (has_values_ ? 3 : 2)) {
      refuse(has_values_ ? "expected a row, a column, and a value with a decimal point, not a comma"
                         : "expected a row and a column, as the banner says pattern");
    }
    const int row = whole_number(words_[0], "the row", matrix_.rows) - 1;
    const int column = whole_number(words_[1], "the column", matrix_.columns) - 1;
    const double value = has_values_ ? real_number(words_[2]) : 1;
    matrix_.entries.push_back({row, column, value});
    if (mirror_sign_ == 0 || row == column) return;

    (row > column ? has_lower_ : has_upper_) = true;
    if (has_lower_ && has_upper_)
      refuse("a symmetric file lists one triangle, and this has entries in both");
    matrix_.entries.push_back({column, row, mirror_sign_ * value});
  }

  int whole_number(std::string_view word, const char* what, long most) const {
    int number = 0;
    const char* const last = word.data() + word.size();
    const auto [end, error] = std::from_chars(std::to_address(word.begin()), last, number);
    if (error == std::errc() && end == last && number >= 1 && number <= most) return number;
    refuse(what + (" is " + quoted(word)) + ", and must be from 1 to " + std::to_string(most));
  }

  double real_number(std::string_view word) const {
    std::string text(word.substr(word.starts_with('+') ? 1 : 0));
    std::ranges::replace(text, 'd', 'e');  // Fortran's exponent
    const std::optional<double> number = detail::decimal_number(text);
    // By its letters, since -ffast-math would remove a test of the number.
    if (number && text.find('n') == std::string::npos) return *number;
    refuse("the value " + quoted(word) + " is no finite number");
  }

  static std::string quoted(std::string_view word) {
    return '"' + std::string(word.substr(0, 40)) + '"';
  }

  std::string path_;
  std::ifstream file_;
  std::string line_ = std::string(longest_line, ' ');
  std::vector<std::string_view> words_;
  long line_number_ = 0;
  bool has_values_ = true;
  double mirror_sign_ = 0;  // 0: general
  bool has_lower_ = false;
  bool has_upper_ = false;
  SparseMatrix matrix_;
};

}  // namespace paceline::suites

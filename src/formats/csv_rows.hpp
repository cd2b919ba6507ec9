// Finds a CSV table in a text by its columns, and steps through its rows.
#pragma once

#include <optional>
#include <string_view>

#include "formats/scan.hpp"
#include "model/text.hpp"

namespace paceline {

class CsvRows {
 public:
  // Starts at the first line that has all these columns, between commas, semicolons or tabs.
  static std::optional<CsvRows> find(std::string_view text, const Words& columns);

  // False at the end. Passes over lines of free text, and takes up a header that comes again.
  bool next();

  const Strings& header() const { return header_; }
  const TextLine& line() const { return line_; }

  // Empty if the table has no such column. Throws if the row ends before it.
  std::string_view field(std::string_view column) const;
  double number(std::string_view column) const { return line_.number_from(field(column)); }

 private:
  CsvRows(LineScanner lines, Words columns) : lines_(lines), columns_(std::move(columns)) {}

  bool take_header(std::string_view line);

  LineScanner lines_;
  Words columns_;
  char separator_ = ',';
  Strings header_;
  Strings fields_;
  TextLine line_;
};

// Empty if a quote is not closed.
Strings csv_fields(std::string line, char separator);

}  // namespace paceline

// Finds a CSV table in a text by its columns, and steps through its rows.
#pragma once

#include <optional>
#include <string_view>

#include "formats/column_totals.hpp"
#include "formats/scan.hpp"
#include "model/text.hpp"

namespace paceline {

// A spreadsheet that puts semicolons between fields may write 1,5 for 1.5.
class DecimalMarks {
 public:
  // Gives each number a decimal point. Throws once a table has had both marks, as one of them then
  // groups thousands.
  void unify(Strings& fields, char separator, const TextLine& line);

 private:
  bool has_comma_ = false;
  bool has_point_ = false;
};

class CsvRows {
 public:
  // Starts at the first line that has all these columns, between commas, semicolons or tabs.
  // They are given in lower case. A header that has them in another is read in lower case.
  static std::optional<CsvRows> find(std::string_view text, const Words& columns);

  // False at the end. Passes over lines of free text and rows of totals, and takes up a header
  // that comes again. Throws at a spreadsheet's error cell.
  bool next();

  bool follows_header() const { return follows_header_; }

  const Strings& header() const { return header_; }
  const TextLine& line() const { return line_; }

  // Empty if the table has no such column. Throws if the row ends before it.
  std::string_view field(std::string_view column) const;
  std::string_view label(std::string_view column) const;  // throws if the cell is empty
  double number(std::string_view column) const { return line_.number_from(field(column)); }

 private:
  CsvRows(LineScanner lines, Words columns) : lines_(lines), columns_(std::move(columns)) {}

  bool take_header(std::string_view line);
  std::string whole_record();
  void refuse_unreadable_row() const;

  LineScanner lines_;
  Words columns_;
  char separator_ = ',';
  Strings header_;
  Strings fields_;
  TextLine line_;
  DecimalMarks marks_;
  ColumnTotals totals_;
  bool has_spaced_header_ = false;
  bool follows_header_ = false;
};

// Empty if a quote is not closed.
Strings csv_fields(std::string_view line, char separator);

}  // namespace paceline

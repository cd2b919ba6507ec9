#include "formats/csv_rows.hpp"

#include <algorithm>
#include <limits>

#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

namespace paceline {
namespace {

// The library's reader needs the columns at compile time; its quoting rules do not.
template <char Separator>
Strings csv_fields_between(std::string& line) {
  using Quoting = io::double_quote_escape<Separator, '"'>;
  Strings fields;
  for (std::size_t at = 0; at <= line.size();) {
    const auto length =
        static_cast<std::size_t>(Quoting::find_next_column_end(&line[at]) - &line[at]);
    std::string field(trim(std::string_view(line).substr(at, length)));
    char* begin = field.data();
    char* end = begin + field.size();
    Quoting::unescape(begin, end);
    fields.emplace_back(trim({begin, end}));
    at += length + 1;
  }
  return fields;
}

}  // namespace

Strings csv_fields(std::string line, char separator) {
  try {
    if (separator == ';') return csv_fields_between<';'>(line);
    return separator == '\t' ? csv_fields_between<'\t'>(line) : csv_fields_between<','>(line);
  } catch (const io::error::escaped_string_not_closed&) {
    return {};
  }
}

void DecimalMarks::unify(Strings& fields, char separator, const TextLine& line) {
  if (separator != ';') return;
  for (std::string& field : fields) {
    std::string pointed = field;
    std::ranges::replace(pointed, ',', '.');
    if (!has_text(pointed, ".") || !finite_number(pointed)) continue;
    (pointed == field ? has_point_ : has_comma_) = true;
    if (has_comma_ && has_point_) {
      throw line.error(fmt::format(
          "{} is unclear, as numbers have both points and commas; save them ungrouped", field));
    }
    field = std::move(pointed);
  }
}

std::optional<CsvRows> CsvRows::find(std::string_view text, const Words& columns) {
  CsvRows rows(LineScanner(text), columns);
  while (const auto line = rows.lines_.next()) {
    if (rows.take_header(line->raw)) return rows;
  }
  return {};
}

bool CsvRows::take_header(std::string_view line) {
  const std::string lowered = lower_case(line);
  if (!has_text(lowered, columns_.back())) return false;
  for (const std::string_view spelling : {line, std::string_view(lowered)}) {
    for (const char separator : {',', ';', '\t'}) {
      Strings names = csv_fields(std::string(spelling), separator);
      const auto is_there = [&](auto column) { return std::ranges::count(names, column) == 1; };
      if (!std::ranges::all_of(columns_, is_there)) continue;
      separator_ = separator;
      header_ = std::move(names);
      return true;
    }
  }
  return false;
}

// A quoted field may hold line breaks. Free text may hold a lone quote.
std::string CsvRows::whole_record() {
  std::string record(line_.raw);
  if (!line_.text.starts_with('"') && !has_text(record, std::string{separator_, '"'})) {
    return record;
  }
  for (auto quotes = std::ranges::count(record, '"'); quotes % 2 != 0;) {
    const auto more = lines_.next();
    if (!more) throw line_.error("a quote is not closed; the file may be cut off");
    record.append("\n").append(more->raw);
    quotes += std::ranges::count(more->raw, '"');
  }
  return record;
}

bool CsvRows::next() {
  while (const auto line = lines_.next()) {
    if (take_header(line->raw) || line->text.starts_with('#')) continue;
    line_ = *line;
    fields_ = csv_fields(whole_record(), separator_);
    const auto filled = std::ranges::count_if(fields_, [](auto& field) { return !field.empty(); });
    const bool may_be_row = line->text.starts_with('"') || line->unended;
    if (filled == 0 || (filled == 1 && !may_be_row)) continue;
    marks_.unify(fields_, separator_, line_);
    if (fields_.size() > header_.size() && !fields_.back().empty()) {
      throw line_.error(
          fmt::format("it has {} fields under {} column names; a name with \"{}\" needs quotes",
                      fields_.size(), header_.size(), separator_));
    }
    return true;
  }
  return false;
}

std::string_view CsvRows::field(std::string_view column) const {
  const auto index = static_cast<std::size_t>(std::ranges::find(header_, column) - header_.begin());
  if (index == header_.size()) return {};
  if (index >= fields_.size()) {
    throw line_.error(fmt::format("the row ends before its {}; the file may be cut off", column));
  }
  return fields_[index];
}

}  // namespace paceline

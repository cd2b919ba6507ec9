#include "formats/csv_rows.hpp"

#include <algorithm>

namespace paceline {
namespace {

std::string unquoted_field(std::string_view field) {
  field = trim(field);
  if (field.size() < 2 || !field.starts_with('"') || !field.ends_with('"'))
    return std::string(field);
  return replace_all(trim(field.substr(1, field.size() - 2)), R"("")", R"(")");
}

}  // namespace

// No CSV library is in both Debian 12 and conda-forge.
Strings csv_fields(std::string_view line, char separator) {
  Strings fields;
  bool is_quoted = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at <= line.size(); ++at) {
    if (at == line.size() || (line[at] == separator && !is_quoted)) {
      fields.push_back(unquoted_field(line.substr(start, at - start)));
      start = at + 1;
    } else if (line[at] == '"') {
      is_quoted = !is_quoted;
    }
  }
  return is_quoted ? Strings() : fields;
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
      Strings names = csv_fields(spelling, separator);
      const auto is_there = [&](auto column) { return std::ranges::count(names, column) == 1; };
      if (!std::ranges::all_of(columns_, is_there)) continue;
      separator_ = separator;
      header_ = std::move(names);
      has_spaced_header_ = has_text(line, std::string{separator, ' '});
      totals_ = {};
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

void CsvRows::refuse_unreadable_row() const {
  if (fields_.size() > header_.size() && !fields_.back().empty()) {
    throw line_.error(
        fmt::format("it has {} fields under {} column names; a name with \"{}\" needs quotes, and "
                    "a note needs # in front",
                    fields_.size(), header_.size(), separator_));
  }
  const auto error = std::ranges::find_if(fields_, is_spreadsheet_error);
  if (error != fields_.end()) {
    throw line_.error(
        fmt::format("{} is a spreadsheet's error; correct the cell, or delete the row", *error));
  }
  // Such as "Measured on May 5, 2024".
  const std::string first = fields_.front() + separator_ + ' ';
  if (!has_spaced_header_ && has_text(fields_.front(), " ") && line_.text.starts_with(first)) {
    throw line_.error("it reads as a note, and not as a row; put # in front of it");
  }
}

bool CsvRows::next() {
  follows_header_ = false;
  while (const auto line = lines_.next()) {
    if (take_header(line->raw)) {
      follows_header_ = true;
      continue;
    }
    const std::string_view start = line->text.substr(0, line->text.find(separator_));
    const bool is_error_cell = start != line->text && is_spreadsheet_error(start);
    if (line->text.starts_with('#') && !is_error_cell) continue;
    line_ = *line;
    fields_ = csv_fields(whole_record(), separator_);
    const auto filled = std::ranges::count_if(fields_, [](auto& field) { return !field.empty(); });
    const bool may_be_row = line->text.starts_with('"') || line->unended;
    if (filled == 0 || (filled == 1 && !may_be_row)) continue;
    marks_.unify(fields_, separator_, line_);
    refuse_unreadable_row();
    if (!totals_.is_total(fields_, line_)) return true;
  }
  totals_.refuse_total_on_top();
  return false;
}

std::string_view CsvRows::label(std::string_view column) const {
  if (field(column).empty()) throw line_.error(fmt::format("its {} is missing", column));
  return field(column);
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

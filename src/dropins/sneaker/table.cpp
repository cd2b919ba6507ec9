#include "dropins/sneaker/table.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "kinds/futhark/driver/dataset.hpp"
#include "model/error.hpp"
#include "output/exports/writers.hpp"

namespace paceline {
namespace {

struct SneakerRow {
  std::string entry;
  std::string dataset;
  Strings cells;
};

// A literal's index moves when another is added above it. Only a name that was cut needs it.
std::string dataset_identity(const std::string& dataset) {
  const bool is_literal = dataset.starts_with('#') && dataset.ends_with("\")");
  if (!is_literal || dataset.ends_with("...\")")) return dataset;
  return dataset.substr(dataset.find(' ') + 1);
}

// Renamed files may come from different programs, so a program counts only beside another.
Strings entry_labels(const std::vector<FutharkRow>& rows) {
  const bool has_several_programs = std::ranges::any_of(
      rows, [&](const FutharkRow& row) { return row.program != rows.front().program; });
  Strings labels(rows.size());
  std::ranges::transform(rows, labels.begin(), [&](const FutharkRow& row) {
    return has_several_programs ? futhark_benchmark(row.program, row.entry) : row.entry;
  });
  return labels;
}

bool has_several_entries(const SneakerColumn& column) {
  const Strings labels = entry_labels(column.rows);
  return std::set(labels.begin(), labels.end()).size() > 1;
}

std::vector<SneakerRow> joined_rows(const std::vector<SneakerColumn>& columns, bool by_entry) {
  std::vector<SneakerRow> rows;
  std::map<std::pair<std::string, int>, std::size_t> places;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const Strings labels = entry_labels(columns[column].rows);
    std::map<std::string, int> uses;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const FutharkRow& row = columns[column].rows[i];
      const std::string key = (by_entry ? labels[i] : "") + "\n" + dataset_identity(row.dataset);
      const auto [place, is_new] = places.try_emplace({key, uses[key]++}, rows.size());
      if (is_new) rows.push_back({labels[i], row.dataset, Strings(columns.size())});
      if (row.mean_us) rows[place->second].cells[column] = fmt::format("{:.0f}", *row.mean_us);
    }
  }
  return rows;
}

std::string sneaker_n(const std::string& dataset, std::size_t argument) {
  const std::vector<FutharkArgument> known = futhark_arguments(dataset).known;
  return argument < known.size() && known[argument].value ? known[argument].bare
                                                          : csv_text(dataset);
}

}  // namespace

std::string sneaker_table(const std::vector<SneakerColumn>& columns, std::size_t argument) {
  const bool by_entry = std::ranges::any_of(columns, has_several_entries);
  const std::vector<SneakerRow> rows = joined_rows(columns, by_entry);
  const auto lacks_argument = [&](const SneakerRow& row) {
    const FutharkArguments arguments = futhark_arguments(row.dataset);
    return arguments.complete && arguments.known.size() <= argument;
  };
  if (!rows.empty() && std::ranges::all_of(rows, lacks_argument)) {
    throw UserError("-k {}: the data set {} has {}, and -k counts from 0", argument,
                    rows.front().dataset,
                    counted(futhark_arguments(rows.front().dataset).known.size(), "argument"));
  }

  std::string text = by_entry ? "entry,n" : "n";
  for (const SneakerColumn& column : columns) text += "," + csv_text(column.name);
  text += "\n";
  for (const SneakerRow& row : rows) {
    if (by_entry) text += csv_text(row.entry) + ",";
    text += sneaker_n(row.dataset, argument) + "," + join(row.cells, ",") + "\n";
  }
  return text;
}

}  // namespace paceline

#include "output/tables/probe_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analysis/probe_readings.hpp"
#include "model/grouping.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

using Readings = std::vector<Reading>;

std::string reading_amount(const Reading& reading, double value) {
  if (reading.is_time()) return format_seconds(value);
  const char* unit = reading.quantity == Quantity::arithmetic ? " GFLOP/s" : " GB/s";
  return format_number(value / 1e9) + unit;
}

std::string reading_label(const Reading& reading) {
  const std::string name = printable(reading.name);
  if (reading.quantity == Quantity::latency) return "memory latency";
  if (reading.quantity == Quantity::launch) return "launch, " + name;
  const double capacity = reading.fact("capacity");
  return capacity > 0 ? name + ", " + format_bytes(capacity) : name;
}

// `same` are the back ends' readings of one thing.
TextRow probe_row(const Readings& same, const Strings& backends) {
  TextRow row{Strings(backends.size() + 1)};
  row.cells.front() = reading_label(same.front());
  for (const Reading& reading : same) {
    const auto column = std::ranges::find(backends, reading.result->id.backend) - backends.begin();
    row.cells[column + 1] =
        reading_amount(reading, reading.value) + (reading.result->doubts.empty() ? "" : "!");
  }
  const Reading limited =
      std::ranges::max(same, {}, [](const Reading& r) { return r.fact("limit"); });
  const double limit = limited.fact("limit");
  const auto basis = limited.result->facts.find("limit_basis");
  if (limit <= 0 || basis == limited.result->facts.end()) return row;
  row.cells.push_back(reading_amount(limited, limit));
  row.cells.push_back(format_percent(std::ranges::max(same, {}, &Reading::value).value / limit));
  row.cells.push_back(printable(to_string(basis->second)));
  return row;
}

FindingsTable hardware_table(const std::string& title, const Readings& readings) {
  Strings backends;
  std::map<std::pair<Quantity, std::string>, Readings> by_subject;
  for (const Reading& reading : readings) {
    const std::string& backend = reading.result->id.backend;
    if (std::ranges::count(backends, backend) == 0) backends.push_back(backend);
    by_subject[{reading.quantity, reading.name}].push_back(reading);
  }
  FindingsTable table{printable(title), {{""}}};
  for (const std::string& backend : backends) table.columns.push_back({printable(backend), true});
  table.columns.insert(table.columns.end(), {{"limit", true}, {"reached", true}, {"limit from"}});
  for (const auto& [subject, same] : by_subject) {
    table.rows.push_back(probe_row(same, backends));
    table.rows.back().cells.resize(table.columns.size());
  }
  return table;
}

}  // namespace

std::vector<FindingsTable> probe_tables(const Run& run) {
  const auto title_of = [](const Reading& each) { return hardware_and_machine_of(*each.result); };
  std::vector<FindingsTable> tables;
  for (const auto& [title, readings] : group_in_order(probe_readings(run), title_of))
    tables.push_back(hardware_table(title, readings));
  return tables;
}

std::string probe_summary(const Run& run, Style style) {
  std::string text;
  for (const FindingsTable& table : probe_tables(run)) text += terminal_findings(table, style);
  for (const Reading& reading : probe_readings(run)) {
    if (reading.result->doubts.empty()) continue;
    const std::string why =
        reading.result->id.name() + ": " + join(texts_of(reading.result->doubts), "; ");
    text += paragraph("! ", printable(why), style, Colour::yellow);
  }
  for (const Result& result : run.results) {
    if (!result.is_failure()) continue;
    text += paragraph("", printable(result.id.name()) + ": " + to_string(result.status), style,
                      Colour::red);
    text += message_lines("    ", result.message, style);
  }
  return text + paragraph("",
                          "Each is the best of its cases, which `paceline show probe` lists. Bytes "
                          "are those read and written, as STREAM counts them.",
                          style, Colour::dim);
}

}  // namespace paceline

#include "output/tables/run_findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <tuple>

#include "analysis/break_even.hpp"
#include "analysis/probe_readings.hpp"
#include "analysis/transfer_study.hpp"
#include "model/grouping.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

std::string crossing_text(const Crossing& crossing) {
  if (!crossing.not_at) return fmt::format("already at {}", *crossing.from);
  if (!crossing.from) return fmt::format("not at {}", *crossing.not_at);
  return fmt::format("from {}, not at {}", *crossing.from, *crossing.not_at);
}

FindingsTable break_even_table(const Run& run) {
  FindingsTable table{"Break-even: the size at which a device beats the fastest CPU case",
                      {{"case", false, true}, {"size"}, {"data resident"}, {"transfers paid"}}};
  for (const BreakEven& each : find_break_evens(run)) {
    const std::string machine = each.machine == local_machine ? "" : "@" + each.machine;
    table.rows.push_back(
        {{printable(each.id.name() + machine), printable(join(each.swept, "=")),
          crossing_text(each.resident),
          each.with_transfers ? crossing_text(*each.with_transfers) : "not timed"}});
  }
  return table;
}

TextRow cost_row(const std::string& column, const std::string& part, const CostLine& line) {
  std::string dominates = line.fixed ? "at every length here" : "at no length here";
  if (const std::optional<double> bytes = line.knee()) {
    const double point_bytes = TransferRow{.length = 1}.bytes();
    dominates = fmt::format("below length={:.0f} ({})", std::ceil(std::sqrt(*bytes / point_bytes)),
                            format_bytes(*bytes));
  }
  return {{printable(column), part, line.fixed ? format_seconds(*line.fixed) : "-",
           line.slope ? format_number(1e-9 / *line.slope) + " GB/s" : "-", dominates,
           format_percent(line.misfit)}};
}

FindingsTable transfer_table(const Run& run) {
  FindingsTable table{"Transfer study: time = fixed cost + the grid's bytes / rate",
                      {{"back end"},
                       {"part"},
                       {"fixed cost", true},
                       {"rate", true},
                       {"the fixed cost dominates"},
                       {"typical misfit", true}}};
  for (const TransferStudy& study : transfer_studies(run)) {
    const TransferCosts costs = fit_transfer_costs(study);
    if (costs.upload) table.rows.push_back(cost_row(study.column, "upload", *costs.upload));
    if (costs.launch) table.rows.push_back(cost_row(study.column, "launch", *costs.launch));
    if (costs.download) table.rows.push_back(cost_row(study.column, "download", *costs.download));
  }
  return table;
}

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

// Narrower types of matrix instructions come later. All other readings come before them, by name.
std::ptrdiff_t rank_of(const Reading& reading) {
  constexpr std::array order{"f64 matrix", "tf32 matrix", "f16 matrix", "bf16 matrix",
                             "fp8 matrix"};
  const auto* found = std::ranges::find(order, reading.name);
  return found == order.end() ? -1 : found - order.begin();
}

FindingsTable hardware_table(const std::string& title, const Readings& readings) {
  Strings backends;
  std::map<std::tuple<Quantity, std::ptrdiff_t, std::string>, Readings> by_subject;
  for (const Reading& reading : readings) {
    const std::string& backend = reading.result->id.backend;
    if (std::ranges::count(backends, backend) == 0) backends.push_back(backend);
    by_subject[{reading.quantity, rank_of(reading), reading.name}].push_back(reading);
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

std::vector<FindingsTable> run_findings(const Run& run) {
  std::vector<FindingsTable> tables{break_even_table(run), transfer_table(run)};
  for (FindingsTable& table : probe_tables(run)) tables.push_back(std::move(table));
  std::erase_if(tables, [](const FindingsTable& table) { return table.rows.empty(); });
  return tables;
}

std::string terminal_findings(const FindingsTable& table, Style style) {
  return paragraph("", table.title, style, Colour::bold) +
         render_text_rows(table.columns, table.rows, style) + "\n";
}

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

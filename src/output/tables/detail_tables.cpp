#include "output/tables/detail_tables.hpp"

#include <algorithm>
#include <array>

#include "output/tables/comparison_text.hpp"
#include "output/tables/numbers.hpp"

namespace paceline {
namespace {

constexpr int widest_kernel_label = 160;

// A case of a run, or one side of a comparison's.
struct DetailedCase {
  std::string name;
  std::string side;
  const Details* details;
  const Result* result = nullptr;
};

using DetailedCases = std::vector<DetailedCase>;

FindingsTable table_by_case(const std::string& title, std::vector<TextColumn> columns) {
  columns.insert(columns.begin(), {{.heading = "case", .keep_whole = true}, {"side"}});
  return {title, std::move(columns)};
}

void add_case_row(FindingsTable& table, const DetailedCase& each, Strings cells,
                  const std::string& note = "") {
  if (join(cells, "").empty() && note.empty()) return;
  cells.insert(cells.begin(), {printable(each.name), each.side});
  table.rows.push_back({.cells = std::move(cells), .note = note});
}

void drop_empty_columns(FindingsTable& table) {
  for (std::ptrdiff_t column = std::ssize(table.columns) - 1; column >= 0; --column) {
    const auto is_empty = [&](const TextRow& row) { return row.cells[column].empty(); };
    if (!std::ranges::all_of(table.rows, is_empty)) continue;
    table.columns.erase(table.columns.begin() + column);
    for (TextRow& row : table.rows) row.cells.erase(row.cells.begin() + column);
  }
}

FindingsTable errors_table(const DetailedCases& cases) {
  FindingsTable table =
      table_by_case("Errors, divided by the rms of the expected values", {{"output"},
                                                                          {"largest", true},
                                                                          {"rms", true},
                                                                          {"of rounding", true},
                                                                          {"inputs"},
                                                                          {"accumulator"}});
  for (const DetailedCase& each : cases) {
    const AllowedPrecision precision = each.details->precision.value_or(AllowedPrecision{});
    for (const OutputError& error : each.details->errors) {
      add_case_row(table, each,
                   {printable(error.array), error_text(error.largest), error_text(error.rms),
                    error_text(error.rounding), printable(precision.inputs),
                    printable(precision.accumulator)});
    }
  }
  return table;
}

FindingsTable kernels_table(const DetailedCases& cases) {
  const auto count = [](std::optional<std::int64_t> value) {
    return value ? std::to_string(*value) : "";
  };
  const auto bytes = [](std::optional<std::int64_t> value) {
    return value ? format_bytes(static_cast<double>(*value)) : "";
  };
  FindingsTable table = table_by_case(
      "Kernels: registers and local memory of a thread; threads and shared memory of a block",
      {{"launches", true},
       {"threads", true},
       {"registers", true},
       {"local", true},
       {"shared", true},
       {"occupancy", true}});
  for (const DetailedCase& each : cases) {
    for (const KernelUse& kernel : each.details->kernels) {
      add_case_row(table, each,
                   {count(kernel.launches), count(kernel.threads), count(kernel.registers),
                    bytes(kernel.local_bytes), bytes(kernel.shared_bytes),
                    kernel.occupancy ? format_percent(*kernel.occupancy) : ""},
                   "kernel " + kernel_label(kernel));
    }
  }
  return table;
}

FindingsTable further_times_table(const DetailedCases& cases) {
  constexpr std::array metrics{cold_metric, "upload", "download"};
  FindingsTable table = table_by_case("Further times", {{"data in"}, {"launch floor", true}});
  for (const char* metric : metrics) table.columns.push_back({metric, true});
  for (const DetailedCase& each : cases) {
    const double floor = each.details->launch_floor;
    Strings cells{printable(each.details->level), floor > 0 ? format_seconds(floor) : ""};
    for (const char* name : metrics) {
      const Metric* metric = each.result ? each.result->metric(name) : nullptr;
      cells.push_back(metric ? printable(format_quantity(metric->value, metric->unit)) : "");
    }
    add_case_row(table, each, std::move(cells));
  }
  return table;
}

FindingsTable gpu_table(const DetailedCases& cases) {
  const auto in = [](std::optional<double> value, double unit, const char* symbol) {
    return value ? format_number(*value / unit) + symbol : "";
  };
  FindingsTable table = table_by_case("The GPU while it was timed", {{"driver"},
                                                                     {"SM clock", true},
                                                                     {"memory clock", true},
                                                                     {"power", true},
                                                                     {"energy a call", true}});
  for (const DetailedCase& each : cases) {
    const GpuReadings gpu = each.details->gpu.value_or(GpuReadings{});
    add_case_row(
        table, each,
        {printable(gpu.driver), in(gpu.sm_clock, 1e6, " MHz"), in(gpu.memory_clock, 1e6, " MHz"),
         in(gpu.power, 1, " W"), gpu.energy ? format_joules(*gpu.energy) : ""});
  }
  return table;
}

std::vector<FindingsTable> tables_of(const DetailedCases& cases) {
  std::vector<FindingsTable> tables{errors_table(cases), kernels_table(cases),
                                    further_times_table(cases), gpu_table(cases)};
  std::erase_if(tables, [](const FindingsTable& table) { return table.rows.empty(); });
  for (FindingsTable& table : tables) drop_empty_columns(table);
  return tables;
}

}  // namespace

std::string kernel_label(const KernelUse& kernel) {
  return shorten(printable(kernel.name), widest_kernel_label);
}

std::vector<FindingsTable> detail_tables(const RunGrid& grid) {
  DetailedCases cases;
  for (const GridRow& row : grid.rows) {
    for (const GridCell& cell : row.cells) {
      cases.push_back({row.id().row() + "@" + grid.columns[cell.column], "", &cell.result->details,
                       cell.result});
    }
  }
  return tables_of(cases);
}

std::vector<FindingsTable> detail_tables(const Comparison& comparison) {
  const CaseNamer namer(comparison.cases);
  DetailedCases cases;
  for (const CaseVerdict* each : verdicts_in_order(comparison)) {
    cases.push_back({namer(*each), "base", &each->base_details});
    cases.push_back({namer(*each), "new", &each->next_details});
  }
  return tables_of(cases);
}

}  // namespace paceline

// Runs and comparisons as CSV (RFC 4180), in which a spreadsheet takes no text for a formula.
#include <algorithm>
#include <cmath>
#include <set>

#include "model/error.hpp"
#include "output/exports/writers.hpp"
#include "output/tables/run_grid.hpp"
#include "output/tables/terminal_text.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

std::string csv_number(double value) {
  return std::isfinite(value) ? fmt::format("{}", value) : "";
}

std::string csv_value(const Value& value) {
  if (const auto* text = std::get_if<std::string>(&value)) return csv_text(*text);
  return to_string(value);
}

std::string csv_flag(std::optional<bool> flag) {
  return flag ? fmt::format("{}", *flag) : "";
}

std::string record_label(const Run& run) {
  return join_present({run.about.name, run.about.started}, " ");
}

std::string record_label(const Comparison& comparison) {
  return comparison.next.label + " against " + comparison.base.label;
}

// The lines of a file whose first columns are the record, the benchmark and the parameters.
class CsvSheet {
 public:
  CsvSheet(const std::vector<Record>& records, const Strings& headings) {
    for (const Record& record : records) {
      std::visit([&](const auto& held) { collect(held); }, record);
    }
    Strings all = labels_.size() > 1 ? Strings{"run", "benchmark"} : Strings{"benchmark"};
    for (const std::string& name : params_) {
      const bool taken =
          name == "run" || name == "benchmark" || std::ranges::count(headings, name) > 0;
      all.push_back(csv_text(taken ? "p." + name : name));
    }
    for (const std::string& heading : headings) all.push_back(csv_text(heading));
    text_ = join(all, ",") + "\n";
  }

  // `fields` are CSV already.
  void add(std::size_t record, const CaseId& id, const Strings& fields) {
    if (labels_.size() > 1) text_ += labels_[record] + ",";
    text_ += csv_text(id.benchmark);
    for (const std::string& name : params_) {
      const auto found = id.params.find(name);
      text_ += "," + (found == id.params.end() ? "" : csv_value(found->second));
    }
    for (const std::string& field : fields) text_ += "," + field;
    text_ += '\n';
  }

  std::string take() { return std::move(text_); }

 private:
  void collect(const Run& run) { collect(record_label(run), run.results); }
  void collect(const Comparison& each) { collect(record_label(each), each.cases); }

  template <typename Case>
  void collect(const std::string& label, const std::vector<Case>& cases) {
    const bool is_distinct = !label.empty() && used_labels_.insert(label).second;
    labels_.push_back(
        csv_text(is_distinct ? label : fmt::format("{} ({})", label, labels_.size() + 1)));
    for (const Case& each : cases) {
      for (const auto& param : each.id.params) params_.insert(param.first);
    }
  }

  Strings labels_;
  std::set<std::string> used_labels_;
  std::set<std::string> params_;
  std::string text_;
};

bool holds_comparisons(const std::vector<Record>& records) {
  const std::size_t runs = runs_among(records).size();
  if (runs == 0 || runs == records.size()) return runs < records.size();
  throw UserError("one CSV file cannot hold both runs and comparisons; export them separately");
}

std::string comparisons_csv(const std::vector<Record>& records) {
  CsvSheet sheet(records, {"backend", "variant", "machine", "metric", "unit", "base", "new",
                           "verdict", "ratio", "low", "high", "rounds", "paired", "note", "calls"});
  for (std::size_t i = 0; i < records.size(); ++i) {
    const auto& comparison = std::get<Comparison>(records[i]);
    for (const CaseVerdict& each : comparison.cases) {
      sheet.add(
          i, each.id,
          {csv_text(each.id.backend), csv_text(each.id.variant), csv_text(each.machine),
           csv_text(each.metric), csv_text(each.unit), csv_number(each.base), csv_number(each.next),
           to_string(each.verdict), csv_number(each.ratio), csv_number(each.low),
           csv_number(each.high), std::to_string(each.rounds), csv_flag(comparison.paired),
           csv_text(each.note), each.calls > 0 ? std::to_string(each.calls) : ""});
    }
  }
  return sheet.take();
}

// A column is in seconds unless its heading names another unit.
std::string wide_heading(const RunGrid& grid, const GridCell& cell) {
  const Metric* main = cell.result->main_metric();
  const std::string& column = grid.columns[cell.column];
  if (!main || main->unit == "s") return column;
  return fmt::format("{} ({})", column, main->unit.empty() ? main->name : main->unit);
}

Strings wide_headings(const std::vector<RunGrid>& grids) {
  Strings headings;
  std::set<std::string> seen;
  for (const RunGrid& grid : grids) {
    std::set<std::pair<std::size_t, std::string>> in_order;
    for (const GridRow& row : grid.rows) {
      for (const GridCell& cell : row.cells)
        in_order.emplace(cell.column, wide_heading(grid, cell));
    }
    for (const auto& [column, heading] : in_order) {
      if (seen.insert(heading).second) headings.push_back(heading);
    }
  }
  return headings;
}

// `metric` is null for a case that has none.
Strings long_fields(const Result& result, const Metric* metric) {
  Strings fields{csv_text(result.id.backend), csv_text(result.id.variant),
                 csv_text(result.machine),    csv_text(result.device),
                 to_string(result.status),    csv_flag(result.verified)};
  Strings measured(6);
  if (metric) {
    measured = {csv_text(metric->name),
                csv_text(metric->unit),
                to_string(metric->better),
                csv_number(metric->value),
                csv_number(relative_spread(metric->samples)),
                std::to_string(metric->samples.size())};
  }
  fields.insert(fields.end(), measured.begin(), measured.end());
  fields.insert(fields.end(),
                {csv_flag(result.steady), csv_number(result.bytes.value_or(no_value)),
                 csv_number(result.flops.value_or(no_value)),
                 csv_text(join(texts_of(result.doubts), "; ")), csv_text(result.message)});
  return fields;
}

}  // namespace

std::string csv_text(std::string_view text) {
  Strings lines = split(text, '\n');
  for (std::string& line : lines) line = printable(line);
  std::string field = join(lines, "\n");
  if (trim(field).find_first_of("=+-@") == 0) field.insert(0, "'");
  // Spreadsheets in some locales split at semicolons.
  if (field.find_first_of(",;\"\n") == std::string::npos) return field;
  return '"' + join(split(field, '"'), "\"\"") + '"';
}

std::string wide_csv(const std::vector<Record>& records) {
  if (holds_comparisons(records)) return comparisons_csv(records);
  std::vector<RunGrid> grids;
  grids.reserve(records.size());
  for (const Record& record : records) grids.push_back(arrange_run(std::get<Run>(record)));
  const Strings headings = wide_headings(grids);
  std::map<std::string, std::size_t> positions;
  for (const std::string& heading : headings) positions.emplace(heading, positions.size());

  CsvSheet sheet(records, headings);
  for (std::size_t i = 0; i < grids.size(); ++i) {
    for (const GridRow& row : grids[i].rows) {
      Strings fields(headings.size());
      for (const GridCell& cell : row.cells) {
        const Metric* main = cell.result->main_metric();
        if (main) fields[positions.at(wide_heading(grids[i], cell))] = csv_number(main->value);
      }
      sheet.add(i, row.id(), fields);
    }
  }
  return sheet.take();
}

std::string long_csv(const std::vector<Record>& records) {
  if (holds_comparisons(records)) return comparisons_csv(records);
  CsvSheet sheet(records, {"backend", "variant", "machine", "device", "status", "verified",
                           "metric", "unit", "better", "value", "spread", "samples", "steady",
                           "bytes", "flops", "flags", "message"});
  for (std::size_t i = 0; i < records.size(); ++i) {
    for (const Result& result : std::get<Run>(records[i]).results) {
      if (!result.main_metric()) {
        sheet.add(i, result.id, long_fields(result, nullptr));
        continue;
      }
      for (const Metric& metric : result.metrics) {
        sheet.add(i, result.id, long_fields(result, &metric));
      }
    }
  }
  return sheet.take();
}

}  // namespace paceline

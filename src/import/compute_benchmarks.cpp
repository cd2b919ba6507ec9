// Reads what Intel's compute-benchmarks print, as CSV or as a table.
#include <array>
#include <unordered_map>

#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

// These stand in place of the numbers.
constexpr auto compute_statuses = std::to_array<std::pair<std::string_view, Status>>({
    {"VERIF_FAIL", Status::wrong},
    {"ERROR", Status::failed},
    {"MISSING_KERNEL", Status::failed},
    {"INVALID_ARGS", Status::failed},
    {"KERNEL_BUILD_ERROR", Status::failed},
    {"NO_SUPPORT", Status::skipped},
    {"NO_IMPLEMENT", Status::skipped},
    {"SKIPPED", Status::skipped},
    {"FILTERED_OUT", Status::skipped},
    {"NOOP", Status::skipped},
});

struct ComputeRow {
  std::string name;
  Strings cells;  // Mean, Median, StdDev, Min, Max, Type, and label with unit
};

bool is_compute_header(std::string_view line) {
  return has_text(line, "TestCase") && has_text(line, "Median") && has_text(line, "StdDev");
}

bool has_compute_type(std::string_view line) {
  return has_text(line, "%") && (has_text(line, "[CPU]") || has_text(line, "[GPU]"));
}

// Without a header, as --noColumnNames prints it.
bool is_compute_csv_row(std::string_view line) {
  return has_text(line, "(api=") && (has_text(line, ",[CPU],") || has_text(line, ",[GPU],"));
}

// The last cell may hold blanks.
Strings compute_table_cells(std::string_view text) {
  Strings cells;
  for (const std::string_view word : words_of(text)) {
    if (cells.size() == 7) {
      cells.back().append(" ").append(word);
    } else {
      cells.emplace_back(word);
    }
  }
  return cells;
}

// The name, Test(arguments), is not quoted even if it holds the separator. 0 stands for a table,
// in which only the first row of a case has the name.
std::optional<ComputeRow> compute_row(std::string_view line, char separator,
                                      const std::string& name_above) {
  if (separator == 0 && !name_above.empty() && finite_number(words_of(line).front())) {
    return ComputeRow{name_above, compute_table_cells(line)};
  }
  const bool quoted = line.starts_with('"');
  const std::string name_end = quoted ? ")\"" : ")";
  auto end = line.find(name_end + (separator == 0 ? ' ' : separator));
  if (end == std::string_view::npos) end = line.find(name_end + ' ' + separator);
  if (end == std::string_view::npos || line.find('(') >= line.find(' ')) return {};
  const std::string_view rest = line.substr(line.find(separator == 0 ? ' ' : separator, end) + 1);
  return ComputeRow{
      std::string(quoted ? line.substr(1, end) : line.substr(0, end + 1)),
      separator == 0 ? compute_table_cells(rest) : csv_fields(std::string(rest), separator)};
}

// While a test runs, its name stands alone on a line that a carriage return then overwrites.
bool is_compute_progress(const TextLine& line) {
  const auto last = line.text.find_last_not_of(',');
  return !line.unended && last != std::string_view::npos && line.text[last] == ')' &&
         line.text.find(')') == last;
}

// The last cell is such as "[us]", "bw [GB/s]" or "hw instructions [count]".
Metric compute_metric(const TextLine& line, const Strings& cells) {
  const std::string_view last = cells.size() < 7 ? std::string_view() : cells[6];
  const auto bracket = last.rfind('[');
  if (bracket == std::string_view::npos || !last.ends_with(']')) {
    throw line.error(
        "expected five numbers, a type and a unit such as [us]; the file may be cut off");
  }
  const std::string label(trim(last.substr(0, bracket)));
  const std::string_view unit = last.substr(bracket + 1, last.size() - bracket - 2);
  const double median = line.number_from(cells[1]);
  if (unit == "count" && (label.empty() || has_text(label, "instructions")))
    return metric_in("instr", median);
  Metric metric = metric_in(unit, median);
  if (!label.empty() && label != "time" && label != "bw") metric.name = label;
  return metric;
}

struct ComputeCase {
  Result result;
  std::string type;  // of its first row: [CPU] or [GPU]
};

void add_compute_row(ComputeCase& known, const TextLine& line, const Strings& cells) {
  for (const auto& [word, status] : compute_statuses) {
    if (cells.empty() || !cells[0].starts_with(word)) continue;
    known.result.status = status;
    known.result.message = "compute-benchmarks reported " + cells[0];
    return;
  }
  Metric metric = compute_metric(line, cells);
  if (known.type.empty()) known.type = cells[5];
  if (known.type != cells[5]) metric.name.insert(0, cells[5] == "[GPU]" ? "gpu_" : "cpu_");
  if (metric.name == "time") known.result.clock = known.type == "[GPU]" ? "device" : "host";
  pool_sample(known.result, metric);
}

bool is_compute_benchmarks(std::string_view text) {
  const auto is_its = [](auto line) { return is_compute_header(line) || is_compute_csv_row(line); };
  return first_line_that(text, is_its).has_value();
}

// The rows of one test case become its metrics, the time first. Each value is the Median.
Run run_from_compute_benchmarks(std::string_view text) {
  std::vector<ComputeCase> cases;
  std::unordered_map<std::string, std::size_t> index_of;
  bool in_rows = false;
  char separator = ',';
  std::string name_above;
  DecimalMarks marks;
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (is_compute_progress(*line)) continue;
    if (is_compute_header(line->text)) {
      const auto at = line->text.find_first_of(",;\t");
      separator = at == std::string_view::npos ? '\0' : line->text[at];
      in_rows = true;
      continue;
    }
    in_rows = in_rows || is_compute_csv_row(line->text);
    if (!in_rows) continue;
    if (auto row = compute_row(line->text, separator, name_above)) {
      const auto [known, is_new] = index_of.try_emplace(row->name, cases.size());
      if (is_new) cases.push_back({{{.benchmark = row->name, .backend = "compute-benchmarks"}}});
      marks.unify(row->cells, separator, *line);
      add_compute_row(cases[known->second], *line, row->cells);
      name_above = row->name;
    } else if (has_text(line->text, "(api=") || has_compute_type(line->text) ||
               (line->unended && !has_text(line->text, " "))) {
      throw line->error("the row is cut off or damaged");
    }
  }
  Run run;
  for (ComputeCase& each : cases) {
    settle(each.result);
    put_first(each.result, "time");
    run.results.push_back(std::move(each.result));
  }
  return run;
}

}  // namespace

KnownFormats compute_benchmarks_formats() {
  return {text_format<run_from_compute_benchmarks>("compute-benchmarks", is_compute_benchmarks)};
}

}  // namespace paceline

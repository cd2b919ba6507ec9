// Reads what BabelStream, once GPU-STREAM, prints.
#include <algorithm>
#include <array>

#include "formats/csv_rows.hpp"
#include "formats/foreign.hpp"
#include "import/readers.hpp"
#include "model/units.hpp"

namespace paceline {
namespace {

constexpr const char* babelstream_backend = "babelstream";
constexpr auto babelstream_kernels =
    std::to_array<std::string_view>({"Copy", "Mul", "Add", "Triad", "Dot", "Nstream"});

// The unit in the table's header: MB/s for MBytes/sec, MiB/s for MiBytes/sec.
std::optional<std::string> babelstream_unit(const Words& words) {
  if (words.size() < 3 || words[0] != "Function" || words[2] != "Min") return {};
  const std::string unit = fmt::format("{}B/s", words[1].substr(0, words[1].find('B')));
  return conversion_factor(unit, "B/s") ? std::optional(unit) : std::nullopt;
}

bool starts_babelstream_row(const TextLine& line, std::string_view word) {
  return std::ranges::any_of(babelstream_kernels, [&](std::string_view kernel) {
    return kernel == word || (line.unended && kernel.starts_with(line.text));
  });
}

// Always in MB, so that a case has one name whichever unit was printed.
std::string array_size_text(double bytes) {
  return fmt::format("{:.1f}MB", bytes / 1e6);
}

// What one call of the program printed.
class BabelStreamCall {
 public:
  void take(const TextLine& line) {
    const Words words = words_of(line.text);
    unit_ = babelstream_unit(words).value_or(unit_);
    if (reports_failed_check(line.text)) {
      if (failure_.empty()) failure_ = line.text;
    } else if (!unit_.empty() && starts_babelstream_row(line, words[0])) {
      take_row(line, words);
    } else if (line.text.starts_with("Bandwidth (")) {
      take_triad_alone(line, words);
    } else {
      take_setting(line, words);
    }
  }

  bool has_begun() const { return common_.id.params.contains("precision") || !rows_.empty(); }

  // Newer versions print no table after a failed validation.
  void finish(std::vector<Result>& results) {
    if (rows_.empty() && !failure_.empty()) add_row("BabelStream");
    for (Result& row : rows_) {
      if (!failure_.empty()) mark_wrong(row, failure_);
      results.push_back(std::move(row));
    }
  }

 private:
  Result& add_row(std::string_view kernel) {
    Result& row = rows_.emplace_back(common_);
    row.id.benchmark = kernel;
    return row;
  }

  // A bandwidth that fills its twelve columns touches the next number, which is such as 0.00021.
  void take_row(const TextLine& line, Words words) {
    if (words.size() == 4 && words[1].size() >= 19 && words[1].rfind('.') == words[1].size() - 6) {
      words.insert(words.begin() + 2, words[1].substr(words[1].size() - 7));
      words[1].remove_suffix(7);
    }
    if (words.size() != 5) {
      throw line.error("expected a kernel and four numbers; the file may be cut off");
    }
    add_row(words[0]).metrics = {metric_in(unit_, line.number_from(words[1])),
                                 metric_in("s", line.fixed_number_from(words[4], 5)),
                                 metric_in("s", line.number_from(words[2]), "min_time")};
  }

  // "Bandwidth (GB/s):  20.000", of --triad-only.
  void take_triad_alone(const TextLine& line, const Words& words) {
    if (words.size() != 3 || (words[1] != "(GB/s):" && words[1] != "(GiB/s):")) {
      throw line.error("expected a bandwidth in GB/s or GiB/s; the file may be cut off");
    }
    Result& row = add_row("Triad");
    row.metrics = {
        metric_in(words[1].substr(1, words[1].size() - 3), line.fixed_number_from(words[2], 3))};
    if (runtime_ > 0 && calls_ > 0) row.metrics.push_back(metric_in("s", runtime_ / calls_));
  }

  void take_setting(const TextLine& line, const Words& words) {
    const auto is_setting = [&](std::string_view start, std::size_t least_words) {
      return line.text.starts_with(start) && words.size() >= least_words;
    };
    if (is_setting("Running triad ", 4)) calls_ = line.number_from(words[2]);
    if (is_setting("Runtime (seconds): ", 3)) runtime_ = line.number_from(words[2]);
    if (is_setting("Number of elements: ", 4)) elements_ = line.number_from(words[3]);
    if (is_setting("Precision: ", 2)) {
      common_.id.params["precision"] = std::string(words[1]);
      element_bytes_ = words[1] == "float" ? 4 : 8;
    }
    if (is_setting("Array size: ", 4)) {
      const auto factor = conversion_factor(words[3], "B");
      if (!factor) throw line.error("expected a size in MB or MiB; the file may be cut off");
      common_.id.params["array"] = array_size_text(
          elements_ > 0 ? elements_ * element_bytes_ : line.number_from(words[2]) * *factor);
    }
    if (is_setting("Using ", 3)) {
      common_.device = text_after(line.text, " device ").value_or(common_.device);
    }
  }

  Result common_{{.backend = babelstream_backend}};
  std::vector<Result> rows_;
  std::string unit_;
  std::string failure_;
  double calls_ = 0;
  double runtime_ = 0;
  double elements_ = 0;
  double element_bytes_ = 8;
};

std::optional<CsvRows> babelstream_csv_rows(std::string_view text) {
  return CsvRows::find(text, {"function", "num_times", "sizeof", "n_elements"});
}

// Its column is such as max_mbytes_per_sec, max_MiB_per_sec or gbytes_per_sec.
Metric babelstream_csv_bandwidth(const CsvRows& rows) {
  for (const std::string& column : rows.header()) {
    const std::string name = replace_all(replace_all(lower_case(column), "max_", ""), "bytes", "b");
    for (const std::string_view prefix : {"M", "Mi", "G", "Gi", "T", "Ti"}) {
      if (name != lower_case(prefix) + "b_per_sec") continue;
      return metric_in(fmt::format("{}B/s", prefix), rows.number(column));
    }
  }
  throw rows.line().error("the header above it has no column such as max_mbytes_per_sec");
}

Result babelstream_csv_result(const CsvRows& rows) {
  const double element_bytes = rows.number("sizeof");
  Result result{{std::string(rows.label("function")),
                 {{"array", array_size_text(rows.number("n_elements") * element_bytes)},
                  {"precision", element_bytes == 4 ? "float" : "double"}},
                 babelstream_backend}};
  result.metrics = {babelstream_csv_bandwidth(rows)};
  if (std::ranges::count(rows.header(), "runtime") > 0) {
    result.metrics.push_back(metric_in("s", rows.number("runtime") / rows.number("num_times")));
  } else {
    result.metrics.push_back(metric_in("s", rows.number("avg_runtime")));
    result.metrics.push_back(metric_in("s", rows.number("min_runtime"), "min_time"));
  }
  return result;
}

bool is_babelstream(std::string_view text) {
  const auto is_header = [](std::string_view line) {
    return line.starts_with("Function") && babelstream_unit(words_of(line));
  };
  return first_line_that(text, is_header) ||
         (has_text(text, "BabelStream") && has_text(text, "FAILED validation"));
}

// The main metric is the bandwidth, which is that of the fastest call. `time` is the mean.
Run run_from_babelstream(std::string_view text) {
  Run run;
  if (const auto model = text_after(text, "Implementation:"))
    run.about.toolchain["implementation"] = *model;
  BabelStreamCall call;
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if ((line->text == "BabelStream" || line->text == "GPU-STREAM") && call.has_begun()) {
      call.finish(run.results);
      call = {};
    }
    call.take(*line);
  }
  call.finish(run.results);
  return run;
}

// The same for --csv.
bool is_babelstream_csv(std::string_view text) {
  return babelstream_csv_rows(text).has_value();
}

// Nothing marks where one call's output ends, so a failed validation counts for all.
Run run_from_babelstream_csv(std::string_view text) {
  const std::optional<std::string_view> failure = first_line_that(text, reports_failed_check);
  Run run;
  CsvRows rows = babelstream_csv_rows(text).value();
  while (rows.next()) {
    const std::string_view function = rows.field("function");
    const bool is_of_phases = function == "phase" || function == "Init" || function == "Read";
    if (is_of_phases || reports_failed_check(rows.line().text)) continue;
    Result& result = run.results.emplace_back(babelstream_csv_result(rows));
    if (failure) mark_wrong(result, *failure);
  }
  return run;
}

}  // namespace

KnownFormats babelstream_formats() {
  return {text_format<run_from_babelstream>(babelstream_backend, is_babelstream),
          text_format<run_from_babelstream_csv>(babelstream_backend, is_babelstream_csv)};
}

}  // namespace paceline

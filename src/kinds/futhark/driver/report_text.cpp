// Reads what `futhark bench` prints, from version 0.4 on, and sneaker's .bench files, which have
// two lines in front of it.
#include <map>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "kinds/futhark/driver/dataset.hpp"
#include "kinds/futhark/driver/reports.hpp"

namespace paceline {
namespace {

constexpr std::string_view old_futhark_heading = "Results for ";
constexpr std::string_view old_futhark_row = "dataset ";

// Where the unit of a row's time starts.
std::size_t futhark_unit_at(std::string_view line) {
  for (const std::string_view unit : {"\u03bcs (", "\u00b5s (", "us ("}) {
    const auto at = line.rfind(unit);
    if (at == std::string_view::npos) continue;
    const std::string_view tail = line.substr(at + unit.size());
    if (tail.starts_with("95%") || tail.starts_with("RSD") || tail.starts_with("avg.")) return at;
  }
  return std::string_view::npos;
}

// "p.fut:", "p.fut:entry (no tuning file):" or "Results for p.fut:".
std::optional<FutharkRow> futhark_heading(std::string_view line) {
  if (!line.ends_with(':')) return {};
  if (line.starts_with(old_futhark_heading)) line.remove_prefix(old_futhark_heading.size());
  line.remove_suffix(1);
  if (line.ends_with(')'))
    line = line.substr(0, std::min(line.rfind(" (using "), line.rfind(" (no ")));
  if (line.ends_with(".fut")) return FutharkRow{std::string(line), "main"};
  const auto colon = line.rfind(':');
  if (colon == std::string_view::npos || !line.substr(0, colon).ends_with(".fut")) return {};
  const std::string_view entry = line.substr(colon + 1);
  if (has_text(entry, " ") || is_digits(entry.substr(0, 1))) return {};
  return FutharkRow{std::string(line.substr(0, colon)), std::string(entry)};
}

class FutharkRowReader {
 public:
  std::vector<FutharkRow> read(std::string_view text) {
    LineScanner lines(text);
    while (const auto line = lines.next()) take(*line);
    return std::move(rows_);
  }

 private:
  void take(const TextLine& line) {
    if (const auto heading = futhark_heading(line.text)) {
      heading_ = heading;
      old_heading_ = line.text.starts_with(old_futhark_heading);
      in_error_ = false;
    } else if (const auto unit_at = futhark_unit_at(line.text); unit_at != std::string_view::npos) {
      take_time(line, unit_at);
    } else if (heading_ && starts_failure(line)) {
      add_row(line.text.substr(0, line.text.size() - 1), old_heading_);
      in_error_ = true;
    } else if (in_error_) {
      std::string& error = rows_.back().error;
      error += fmt::format("{}{}", error.empty() ? "" : "\n", line.text);
    } else if (heading_ && (has_text(line.text, ":  ") || has_text(line.text, " (\"") ||
                            stands_for_no_number(words_of(line.text).back()))) {
      throw line.error("the row is cut off or damaged; run the benchmark again");
    }
  }

  // A line of an error may end in a colon too, but is not padded.
  bool starts_failure(const TextLine& line) const {
    if (!line.text.ends_with(':')) return false;
    return !in_error_ || line.raw.ends_with(' ') ||
           !futhark_arguments(line.text.substr(0, line.text.size() - 1)).known.empty();
  }

  void take_time(const TextLine& line, std::size_t unit_at) {
    const auto colon = line.text.rfind(':', unit_at);
    if (colon == std::string_view::npos) throw line.error("the time belongs to no data set");
    if (!heading_) throw line.error("the heading with the program's name is missing above it");
    add_row(line.text.substr(0, colon), has_text(line.text, "(avg. of"));
    rows_.back().mean_us = line.number_from(trim(line.text.substr(colon + 1, unit_at - colon - 1)));
    in_error_ = false;
  }

  void add_row(std::string_view name, bool old_form) {
    if (old_form && name.starts_with(old_futhark_row)) name.remove_prefix(old_futhark_row.size());
    rows_.emplace_back(*heading_).dataset = name;
  }

  std::vector<FutharkRow> rows_;
  std::optional<FutharkRow> heading_;
  bool old_heading_ = false;
  bool in_error_ = false;
};

// "AMD EPYC with 2 cores".
std::optional<Machine> sneaker_machine(std::string_view text) {
  const auto first = LineScanner(text).next();
  if (!first || !first->text.ends_with(" cores")) return {};
  const auto with = first->text.rfind("with ");
  if (with == std::string_view::npos) return {};
  const Value cores = value_of_text(words_of(first->text.substr(with))[1]);
  if (!std::holds_alternative<std::int64_t>(cores)) return {};
  return Machine{.cpu = std::string(trim(first->text.substr(0, with))),
                 .cores = std::get<std::int64_t>(cores)};
}

Result futhark_row_result(const FutharkRow& row, const std::string& backend) {
  Result result{{.benchmark = futhark_benchmark(row.program, row.entry), .backend = backend}};
  if (row.mean_us) {
    result.metrics.push_back({.value = *row.mean_us / 1e6});
    // Below this, rounding alone can move a time by more than 1%.
    if (*row.mean_us < 50) result.doubts.push_back({"Futhark rounded it to whole microseconds"});
  } else {
    result.status = futhark_status(row.error);
    result.message = row.error.empty() ? "the output ends before its time" : row.error;
  }
  return result;
}

bool is_futhark_text(std::string_view text) {
  return first_line_that(text, futhark_heading).has_value();
}

// The time is Futhark's mean, without samples. A .bench file also gives back end and machine.
// Errors name the line; the caller adds the file.
Run run_from_futhark_text(std::string_view text) {
  Run run;
  if (const auto machine = sneaker_machine(text)) run.about.machines[local_machine] = *machine;
  // Files that were joined end to end each have their own back end.
  constexpr std::string_view marker = "\nBackend: ";
  while (!text.empty()) {
    const auto named_at = text.find(marker);
    const auto end =
        named_at == std::string_view::npos ? named_at : text.find(marker, named_at + 1);
    const std::string_view part = text.substr(0, end);
    const std::string backend(text_after(part, "Backend: ").value_or(unknown_futhark_backend));
    std::map<std::string, std::vector<std::size_t>> places;
    std::map<std::string, Strings> datasets;
    for (const FutharkRow& row : FutharkRowReader().read(part)) {
      const Result& result = run.results.emplace_back(futhark_row_result(row, backend));
      places[result.id.benchmark].push_back(run.results.size() - 1);
      datasets[result.id.benchmark].push_back(row.dataset);
    }
    for (const auto& [benchmark, indices] : places) {
      const std::vector<Params> params = futhark_params(datasets[benchmark]);
      for (std::size_t i = 0; i < params.size(); ++i) run.results[indices[i]].id.params = params[i];
    }
    text.remove_prefix(part.size());
  }
  return run;
}

}  // namespace

std::vector<FutharkRow> read_futhark_rows(std::string_view text, const std::string& origin) {
  const std::string plain = without_markup(std::string(text));
  return reading(origin, [&] { return FutharkRowReader().read(plain); });
}

KnownFormat futhark_text_format() {
  return text_format<run_from_futhark_text>("futhark", is_futhark_text);
}

}  // namespace paceline

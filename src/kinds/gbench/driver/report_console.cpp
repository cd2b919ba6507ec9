// Reads the table that Google Benchmark prints.
#include <algorithm>
#include <cmath>
#include <utility>

#include "formats/column_totals.hpp"
#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "kinds/gbench/driver/cases.hpp"
#include "kinds/gbench/driver/reports.hpp"
#include "model/text.hpp"

namespace paceline {
namespace {

bool is_console_header(const Words& words) {
  return words.size() >= 4 && words[0] == "Benchmark" && words[1] == "Time" && words[2] == "CPU" &&
         words[3] == "Iterations";
}

bool is_console_unit(std::string_view word) {
  return word == "ns" || word == "us" || word == "ms" || word == "s";
}

// Such as 12, 1.5k, 3.2Gi/s or 40ns. Bytes always go by 1024, but older versions leave out the i.
std::optional<Metric> console_counter(std::string_view name, std::string_view text) {
  const bool is_rate = text.ends_with("/s");
  const bool is_time = !is_rate && text.ends_with('s');
  if (text.ends_with('s')) text.remove_suffix(is_rate ? 2 : 1);
  const bool binary = text.ends_with('i') || name == "bytes_per_second";
  if (text.ends_with('i')) text.remove_suffix(1);
  if (text.empty()) return {};
  const auto large = std::string_view("kMGTPE").find(text.back() == 'K' ? 'k' : text.back());
  const auto small = std::string_view("munpfa").find(text.back());
  double factor = 1;
  if (large != std::string_view::npos) factor = std::pow(binary ? 1024 : 1000, large + 1);
  if (small != std::string_view::npos) factor = 1 / std::pow(1000, small + 1);
  const auto value = finite_number(factor == 1 ? text : text.substr(0, text.size() - 1));
  if (!value) return {};
  Metric counter = gbench_counter(std::string(name), *value * factor);
  if (is_rate) counter.better = Better::higher;
  if (is_time) counter.better = Better::lower;
  return counter;
}

// Each is NAME=VALUE, or else stands under its name in the header.
void add_console_counters(GbenchRow& row, const Words& cells, const Words& columns) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto equals = cells[i].rfind('=');
    std::optional<Metric> counter;
    if (i < columns.size()) {
      counter = console_counter(columns[i], cells[i]);
    } else if (equals != std::string_view::npos) {
      counter = console_counter(cells[i].substr(0, equals), cells[i].substr(equals + 1));
    }
    if (counter) row.numbers.push_back(*counter);
  }
}

std::optional<GbenchRow> console_failure(std::string_view line) {
  for (const auto& [marker, status] : {std::pair{" ERROR OCCURRED: '", Status::failed},
                                       std::pair{" SKIPPED: '", Status::skipped}}) {
    auto message = text_after(line, marker);
    if (!message) continue;
    if (message->ends_with('\'')) message->remove_suffix(1);
    return GbenchRow{.name = std::string(trim(line.substr(0, line.find(marker)))),
                     .status = status,
                     .message = std::string(*message)};
  }
  return {};
}

// Such as 12 or 0.03, which stand for anything within half a unit of their last digit.
bool is_coarse_time(std::string_view word) {
  std::string digits(word);
  std::erase(digits, '.');
  return finite_number(digits).value_or(0) < 50;
}

// A name alone, or with a part of its times.
bool is_console_row_start(const Words& words) {
  return words.size() <= 2 || std::ranges::any_of(words, is_console_unit);
}

// Such as "sort n/a n/a 100", or "sort 12 ns n/a 100".
bool has_lost_its_times(const Words& words) {
  if (words.size() < 3) return false;
  const bool follows_time =
      words.size() > 3 && finite_number(words[1]) && is_console_unit(words[2]);
  return stands_for_no_number(words[follows_time ? 3 : 1]);
}

// A name may hold blanks, so the row is found by its two units.
std::optional<GbenchRow> console_row(const TextLine& line, const Words& words,
                                     const Words& columns) {
  if (auto failure = console_failure(line.text)) return failure;
  for (std::size_t i = 1; i + 3 < words.size(); ++i) {
    if (!is_console_unit(words[i + 1]) || !is_console_unit(words[i + 3])) continue;
    if (i + 4 == words.size()) throw line.error("the row ends early; the file may be cut off");
    GbenchRow row{.name = std::string(line.text.begin(), words[i - 1].end()),
                  .iterations = line.number_from(words[i + 4]),
                  .coarse = is_coarse_time(words[i])};
    row.numbers = {*gbench_time("time", line.number_from(words[i]), words[i + 1]),
                   *gbench_time("cpu_time", line.number_from(words[i + 2]), words[i + 3])};
    add_console_counters(row, {words.begin() + static_cast<std::ptrdiff_t>(i + 5), words.end()},
                         columns);
    return row;
  }
  return {};
}

// The library pads its columns, unless the text has been through something that joins blanks.
bool is_padded(std::string_view text) {
  return has_text(text, "  ") || has_text(text, "\t");
}

// Tells the rows of one table from lines that someone wrote under them in the shape of a row.
class ConsoleAdditions {
 public:
  explicit ConsoleAdditions(const TextLine& header) : is_padded_(is_padded(header.text)) {}

  // Throws for a note, and for totals that could be a benchmark's row.
  bool is_total(const GbenchRow& row, const TextLine& line) {
    const bool stands_apart = last_row_ > 0 && line.number > last_row_ + 1;
    last_row_ = line.number;
    if (row.status != Status::ok) return false;
    const bool has_label = words_of(row.name).front().ends_with(':');
    const bool is_loose = is_padded_ && !is_padded(line.text.substr(row.name.size()));
    const auto cell = [](double value) { return fmt::format("{:e}", value); };
    const Strings cells{row.name, cell(row.numbers[0].value), cell(row.numbers[1].value),
                        cell(row.iterations)};
    if (totals_.is_total(cells, line)) {
      if (!stands_apart && !is_loose && !follows_total_) {
        throw line.error(
            "it seems to sum up the rows above; put # in front of it, or rename that benchmark");
      }
      return follows_total_ = true;
    }
    if (is_loose || (has_label && (stands_apart || follows_total_)))
      throw line.error("it reads as a note, and not as a row; put # in front of it");
    return follows_total_ = false;
  }

 private:
  bool is_padded_;
  ColumnTotals totals_;
  std::size_t last_row_ = 0;  // its line
  bool follows_total_ = false;
};

bool is_gbench_console(std::string_view text) {
  const auto is_header = [](std::string_view line) {
    return line.starts_with("Benchmark") && is_console_header(words_of(line));
  };
  return first_line_that(text, is_header).has_value();
}

Run run_from_gbench_console(std::string_view text) {
  GbenchCases cases;
  std::optional<Words> columns;
  std::optional<ConsoleAdditions> additions;
  Words first_header;
  bool follows_header = false;
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (line->text.starts_with('#')) continue;
    const Words words = words_of(line->text);
    if (is_console_header(words)) {
      if (first_header.empty()) first_header = words;
      follows_header = words == first_header;
      additions.emplace(*line);
      columns.emplace(words.begin() + 4, words.end());
      std::erase(*columns, "UserCounters...");
    } else if (auto row = columns ? console_row(*line, words, *columns) : std::nullopt) {
      if (additions && additions->is_total(*row, *line)) continue;
      row->follows_header = std::exchange(follows_header, false);
      if (!is_gbench_fit(row->name)) cases.add(std::move(*row));
    } else if (columns && has_lost_its_times(words)) {
      throw line->error("expected a name, two times with their units, and the iterations");
    } else if (line->unended && is_console_row_start(words)) {
      throw line->error("the row ends early; the file may be cut off");
    }
  }
  return gbench_text_run(std::move(cases), text);
}

}  // namespace

KnownFormat gbench_console_format() {
  return text_format<run_from_gbench_console>(gbench_driver, is_gbench_console);
}

}  // namespace paceline

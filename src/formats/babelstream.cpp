#include "formats/babelstream.hpp"

#include <algorithm>
#include <array>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "model/units.hpp"

namespace paceline {
namespace {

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

// Takes what a line above the table says about all of its rows.
void note_babelstream_setting(std::string_view line, const Words& words, Result& common) {
  if (line == "BabelStream" || line == "GPU-STREAM") common = {{.backend = common.id.backend}};
  if (line.starts_with("Precision: ")) common.id.params["precision"] = std::string(words[1]);
  if (line.starts_with("Array size: ") && words.size() >= 4) {
    common.id.params["array"] = fmt::format("{}{}", words[2], words[3]);
  }
  if (line.starts_with("Using "))
    common.device = text_after(line, " device ").value_or(common.device);
  if (line.starts_with("Validation failed")) {
    common.status = Status::wrong;
    common.message = line;
  }
}

}  // namespace

bool is_babelstream(std::string_view text) {
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    if (line->text.starts_with("Function") && babelstream_unit(words_of(line->text))) return true;
  }
  return false;
}

Run run_from_babelstream(std::string_view text) {
  Run run;
  if (const auto model = text_after(text, "Implementation:"))
    run.about.toolchain["implementation"] = *model;
  Result common{{.backend = "babelstream"}};
  std::string unit;
  LineScanner lines(text);
  while (const auto line = lines.next()) {
    const Words words = words_of(line->text);
    unit = babelstream_unit(words).value_or(unit);
    note_babelstream_setting(line->text, words, common);
    if (unit.empty() || !starts_babelstream_row(*line, words[0])) continue;
    if (words.size() != 5) {
      throw line->error("expected a kernel and four numbers; the file may be cut off");
    }
    Result& result = run.results.emplace_back(common);
    result.id.benchmark = words[0];
    if (result.status != Status::ok) continue;
    result.metrics = {metric_in(unit, line->number_from(words[1])),
                      metric_in("s", line->fixed_number_from(words[4], 5)),
                      metric_in("s", line->number_from(words[2]), "min_time")};
  }
  return run;
}

}  // namespace paceline

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <type_traits>

#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/llvm_metrics.hpp"
#include "formats/result_json.hpp"
#include "model/text.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// The position among `words` of a field's text.
std::size_t word_field(const Json& object, const char* key, std::span<const char* const> words) {
  const std::string word = field_as(object, key);
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  const std::string expected = join({words.begin(), words.end()}, " or ");
  throw FieldError(fmt::format("expected {}, found {:.60}", expected, dump_json(word)), key);
}

template <typename Struct>
void read_fields(const Json& json, Struct& object) {
  object = {};
  for_each_field(object, [&]<typename T>(const char* key, T& value, Presence presence, bool) {
    if constexpr (std::is_enum_v<T>) {
      if (presence == Presence::required || json.contains(key))
        value = static_cast<T>(word_field(json, key, names_of(value)));
    } else if (presence == Presence::required) {
      required_field(json, key, value);
    } else {
      optional_field(json, key, value);
    }
  });
}

void check_format(const Json& json, const char* format) {
  word_field(json, "format", std::array{format});
  const auto version = field_as<std::int64_t>(json, "version");
  expect_json(version >= 1, "a version of 1 or more", version);
  if (version > format_version) {
    throw FieldError(
        fmt::format("it is version {} of {}, and this paceline reads up to version {}; "
                    "upgrade paceline to read it",
                    version, format, format_version));
  }
}

}  // namespace

void forget_guessed_directions(Result& result) {
  const std::string& tool = result.id.backend;
  for (Metric& metric : result.metrics) {
    if (metric.better != Better::lower) continue;
    if (tool == "compute-benchmarks") metric.better = metric_in(metric.unit, 0).better;
    if (!metric.unit.empty()) continue;
    if (tool == "gbench") metric.better = gbench_counter(metric.name, 0).better;
    if (tool == "lit" || tool == "lnt") metric.better = llvm_metric(metric.name, 0).better;
  }
}

template <HasFields Struct>
void from_json(const Json& json, Struct& object) {
  read_fields(json, object);
  if constexpr (std::is_same_v<Struct, Metric>) {
    if (std::isnan(object.value)) object.value = median(object.samples);
  }
  if constexpr (std::is_same_v<Struct, Result>) forget_guessed_directions(object);
}

void from_json(const Json& json, Doubt& doubt) {
  std::string text;
  read_json(json, text);
  doubt = Doubt::from_text(std::move(text));
}

void from_json(const Json& json, Run& run) {
  check_format(json, run_format);
  read_fields(json, run.about);
  required_field(json, "results", run.results);
}

void from_json(const Json& json, Comparison& comparison) {
  check_format(json, comparison_format);
  read_fields(json, comparison);
  required_field(json, "cases", comparison.cases);
}

Record record_from_json(const Json& json) {
  const bool is_run = word_field(json, "format", std::array{run_format, comparison_format}) == 0;
  return is_run ? Record(json.get<Run>()) : json.get<Comparison>();
}

template void from_json(const Json&, CaseId&);
template void from_json(const Json&, Metric&);
template void from_json(const Json&, OutputError&);
template void from_json(const Json&, AllowedPrecision&);
template void from_json(const Json&, KernelUse&);
template void from_json(const Json&, GpuReadings&);
template void from_json(const Json&, Result&);
template void from_json(const Json&, Machine&);
template void from_json(const Json&, PlayedRound&);
template void from_json(const Json&, CaseVerdict&);

}  // namespace paceline

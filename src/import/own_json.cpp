// Reads files in paceline's own JSON.
#include "formats/foreign.hpp"
#include "formats/json_fields.hpp"
#include "formats/result_json.hpp"
#include "import/readers.hpp"

namespace paceline {
namespace {

// Another program may have written the file, with a time beside a wrong answer.
void drop_uncounted_metrics(Run& run) {
  for (Result& result : run.results) {
    if (result.status != Status::ok) result.metrics.clear();
  }
}

// A run, a comparison, or an array of them.
bool is_own_json(const Json& file) {
  const Json& first = file.is_array() && !file.empty() ? file.front() : file;
  return first.contains("format") &&
         (first.at("format") == run_format || first.at("format") == comparison_format);
}

std::vector<Record> records_from_own_json(const Json& file, const std::string& /*origin*/) {
  std::vector<Record> records;
  const auto add = [&](const Json& json) {
    Record& record = records.emplace_back(record_from_json(json));
    if (Run* run = std::get_if<Run>(&record)) drop_uncounted_metrics(*run);
  };
  if (file.is_array()) {
    for_each_element(file, "", add);
  } else {
    add(file);
  }
  return records;
}

// Whether the text opens as this version writes a run, so that it can be read case by case.
bool opens_as_own_run(std::string_view text) {
  std::string head(text.substr(0, 100));
  std::erase_if(head, [](char letter) { return letter >= '\0' && letter <= ' '; });
  return head.starts_with(
      fmt::format(R"({{"format":"{}","version":{},)", run_format, format_version));
}

std::vector<Record> read_own_stream(std::string_view text, const std::string& origin) {
  std::vector<Result> results;
  const Json header = parse_json_list(
      text, origin, "results", [&](const Json& json) { from_json(json, results.emplace_back()); });
  Run run = reading(origin, [&] { return header.get<Run>(); });
  run.results = std::move(results);
  drop_uncounted_metrics(run);
  std::vector<Record> records;
  records.emplace_back(std::move(run));
  return records;
}

}  // namespace

KnownFormats own_formats() {
  return {{.name = run_format, .opens_as_stream = opens_as_own_run, .read_stream = read_own_stream},
          {run_format, is_own_json, records_from_own_json}};
}

}  // namespace paceline

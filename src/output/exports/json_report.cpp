#include "output/exports/json_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"

namespace paceline {
namespace {

// Cases become JSON one at a time: as one tree, a million would take gigabytes.
template <typename Case>
void append_json_record(std::string& text, Json header, const char* cases_key,
                        const std::vector<Case>& cases) {
  text += fmt::format(R"({{"format": {}, "version": {},)", dump_json(header.at("format")),
                      format_version);
  for (const char* key : {"format", "version", cases_key}) header.erase(key);
  for (const auto& [key, value] : header.get_ref<const Json::object_t&>()) {
    text += fmt::format("\n \"{}\": {},", key, dump_json(value));
  }
  text += fmt::format("\n \"{}\": [", cases_key);
  const char* separator = "\n  ";
  for (const Case& each : cases) {
    text += separator + dump_json(case_to_file_json(each));
    separator = ",\n  ";
  }
  text += "\n ]}";
}

}  // namespace

std::string json_report(const std::vector<Record>& records) {
  const bool is_array = records.size() != 1;
  std::string text = is_array ? "[\n" : "";
  for (const Record& record : records) {
    if (&record != records.data()) text += ",\n";
    if (const auto* run = std::get_if<Run>(&record)) {
      append_json_record(text, header_to_json(record), "results", run->results);
    } else {
      append_json_record(text, header_to_json(record), "cases", std::get<Comparison>(record).cases);
    }
  }
  text += is_array ? "\n]\n" : "\n";
  return text;
}

}  // namespace paceline

// How a format of result files is recognised and read.
#pragma once

#include <string_view>
#include <vector>

#include "formats/foreign.hpp"
#include "formats/json.hpp"
#include "formats/json_fields.hpp"
#include "model/comparison.hpp"
#include "model/error.hpp"

namespace paceline {

// It has one of the three pairs of functions. A tool's formats share its name.
struct KnownFormat {
  using Records = std::vector<Record>;

  const char* name;
  bool (*is_json)(const Json&) = nullptr;
  Records (*read_json)(const Json&, const std::string& origin) = nullptr;
  bool (*is_text)(std::string_view) = nullptr;
  Records (*read_text)(std::string_view) = nullptr;
  // For JSON that may be too large for a tree of values.
  bool (*opens_as_stream)(std::string_view) = nullptr;
  Records (*read_stream)(std::string_view, const std::string& origin) = nullptr;
  bool is_tried_last = false;  // since other formats' files would pass for it
};

using KnownFormats = std::vector<KnownFormat>;

// Gives repeated cases distinct names. Throws UserError if there is none.
inline KnownFormat::Records foreign_records(Run run) {
  if (run.results.empty()) throw UserError("it lists no benchmarks; the run may have ended early");
  number_repeated_cases(run.results);
  KnownFormat::Records records;
  records.emplace_back(std::move(run));
  return records;
}

template <Run (*Read)(const Json&)>
KnownFormat json_format(const char* name, bool (*recognises)(const Json&)) {
  return {name, recognises,
          [](const Json& json, const std::string&) { return foreign_records(Read(json)); }};
}

template <Run (*Read)(std::string_view)>
KnownFormat text_format(const char* name, bool (*recognises)(std::string_view)) {
  return {.name = name, .is_text = recognises, .read_text = [](std::string_view text) {
            return foreign_records(Read(text));
          }};
}

template <Run (*Read)(std::string_view, const std::string&)>
KnownFormat streamed_format(const char* name, bool (*recognises)(std::string_view)) {
  return {.name = name,
          .opens_as_stream = recognises,
          .read_stream = [](std::string_view text, const std::string& origin) {
            Run run = Read(text, origin);
            return reading(origin, [&] { return foreign_records(std::move(run)); });
          }};
}

}  // namespace paceline

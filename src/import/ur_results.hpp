// Reads the results that the Unified Runtime benchmark runner saves, in all three generations.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

inline constexpr const char* ur_backend = "ur";

// NAME.json, INDEX_NAME.json or NAME_YYYYMMDD_HHMMSS.json.
struct UrFileName {
  std::string name;
  std::optional<std::int64_t> index;  // higher is newer
  std::string started;                // as in Provenance; empty if the name has no date
};

UrFileName parse_ur_file_name(const std::filesystem::path& file);

bool is_ur_json(const Json& json);

// One run, or all those of the dashboard's data.json. Each label is a case with one metric and no
// samples. A rate is higher-is-better, whatever the file says. The file's name gives the run's name
// and date where its content does not.
std::vector<Run> runs_from_ur_json(const Json& json, const std::filesystem::path& file);

}  // namespace paceline

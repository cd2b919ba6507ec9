// Reads the results that the Unified Runtime benchmark runner saves, in all three generations.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace paceline {

inline constexpr const char* ur_backend = "ur";

// NAME.json, INDEX_NAME.json or NAME_YYYYMMDD_HHMMSS.json.
struct UrFileName {
  std::string name;
  std::optional<std::int64_t> index;  // higher is newer
  std::string started;                // as in Provenance; empty if the name has no date
};

UrFileName parse_ur_file_name(const std::filesystem::path& file);

}  // namespace paceline

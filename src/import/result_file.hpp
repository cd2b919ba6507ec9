// Reads a file of results, whose format is recognised by its content.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "model/comparison.hpp"

namespace paceline {

inline constexpr std::uintmax_t largest_result_file = std::uintmax_t{1} << 30;  // bytes

// At least one record, or UserError naming the file and the place.
std::vector<Record> read_result_file(const std::filesystem::path& file);

// The same. A record without a date gets the one in the file's name, such as 2026-12-25 or
// 20261225.
std::vector<Record> read_dated_records(const std::filesystem::path& file);

// The .json files in and below it, but for hidden ones, in order of path.
std::vector<std::filesystem::path> result_files_in(const std::filesystem::path& folder);

}  // namespace paceline

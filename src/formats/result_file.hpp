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

}  // namespace paceline

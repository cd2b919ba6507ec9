// Tells which driver suits a file, without running it.
#pragma once

#include <filesystem>
#include <string>

namespace paceline {

std::string driver_of_executable(const std::filesystem::path& file);
std::string driver_of_source(const std::filesystem::path& file);

}  // namespace paceline

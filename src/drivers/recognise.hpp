// Tells which driver suits a file, and how it was built, without running it.
#pragma once

#include <filesystem>
#include <string>

namespace paceline {

std::string driver_of_executable(const std::filesystem::path& file);
std::string driver_of_source(const std::filesystem::path& file);

bool has_address_sanitizer(const std::filesystem::path& executable);

}  // namespace paceline

// Pieces of the CMake projects that paceline writes.
#pragma once

#include "toolchains/toolchain.hpp"

namespace paceline {

// A bracket argument, in which CMake expands nothing.
std::string cmake_text(const std::string& text);

std::string cmake_set(const std::string& variable, const std::string& value);

// What stands before project() in a build for another machine.
std::string cmake_target_settings(const Target& target);

}  // namespace paceline

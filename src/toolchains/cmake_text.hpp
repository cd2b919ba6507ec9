// Pieces of the CMake projects that paceline writes.
#pragma once

#include <fmt/format.h>

#include "toolchains/toolchain.hpp"

namespace paceline {

// A bracket argument, in which CMake expands nothing.
inline std::string cmake_text(const std::string& text) {
  std::string level = "=";
  while (text.find("]" + level) != std::string::npos) level += "=";
  return fmt::format("[{0}[{1}]{0}]", level, text);
}

inline std::string cmake_set(const std::string& variable, const std::string& value) {
  return fmt::format("set({} {})\n", variable, cmake_text(value));
}

// What stands before project() in a build for another machine.
// Nothing reads PACELINE_LINKING. It changes the key of the tree, so static programs get their own.
inline std::string cmake_target_settings(const Target& target) {
  return cmake_set("CMAKE_CXX_FLAGS_INIT", shell_line(target.flags)) +
         "set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\n" +
         cmake_set("PACELINE_LINKING", target.prefers_static ? "static" : "shared");
}

}  // namespace paceline

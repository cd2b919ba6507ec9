#include "toolchains/cmake_text.hpp"

#include <fmt/format.h>

namespace paceline {

std::string cmake_text(const std::string& text) {
  std::string level = "=";
  while (text.find("]" + level) != std::string::npos) level += "=";
  return fmt::format("[{0}[{1}]{0}]", level, text);
}

std::string cmake_set(const std::string& variable, const std::string& value) {
  return fmt::format("set({} {})\n", variable, cmake_text(value));
}

// Nothing reads PACELINE_LINKING. It changes the key of the tree, so static programs get their own.
std::string cmake_target_settings(const Target& target) {
  return cmake_set("CMAKE_CXX_FLAGS_INIT", shell_line(target.flags)) +
         "set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)\n" +
         cmake_set("PACELINE_LINKING", target.prefers_static ? "static" : "shared");
}

}  // namespace paceline

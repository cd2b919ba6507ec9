// Which suites `paceline ur` runs, by --preset.
#pragma once

#include "request/context.hpp"

namespace paceline {

struct UrSuites {
  Strings built_in;
  std::string apps_size;  // empty for its default
  std::vector<fs::path> added;
};

inline constexpr const char* ur_presets = "Full, SYCL, Normal, Minimal, Test";

// `preset` is one of the runner's, or a suite's name, in any letter case. Throws UserError.
UrSuites ur_suites_of(const std::string& preset, const Context& context);

}  // namespace paceline

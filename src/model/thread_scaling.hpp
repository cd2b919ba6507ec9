// Google Benchmark's versions scale the numbers of a benchmark with several threads differently.
// Results keep what the library reported, and a comparison brings one side to the other's scale.
#pragma once

#include <optional>
#include <string>

#include "model/result.hpp"

namespace paceline {

// The key in a result's `facts` that holds the library's version, if that is known.
inline constexpr const char* gbench_version_fact = "library_version";
inline constexpr const char* before_gbench_versions = "before 1.8.4";  // these record none

// From a name that ends in /threads:4; otherwise 1.
double gbench_threads(const std::string& name);

struct ThreadScaling {
  // What to multiply the base's value by. Empty if the libraries may explain the change, or may
  // not, so that there is no verdict.
  std::optional<double> factor = 1;
  std::string note;
};

ThreadScaling thread_scaling(const Result& base, const Result& next, const std::string& metric);

}  // namespace paceline

// What a benchmark program says about itself.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/case_id.hpp"
#include "model/text.hpp"

namespace paceline {

using Values = std::vector<Value>;
using Axes = std::map<std::string, Values>;

inline constexpr const char* type_param = "type";

struct NamedSize {
  std::string name;
  Axes params;
};

struct BenchmarkInfo {
  std::string name;
  std::string about;
  Axes params;  // every parameter with its default values, `type` included
  std::vector<NamedSize> sizes;
  std::map<std::string, Strings> aliases;
  std::map<std::string, Strings> alternatives;  // without defaults; each replaces these
  Strings backends;                             // empty: all
  std::string own_name;                         // by which its driver knows it
  Params fixed_params;                          // which tell it from others of the same name
};

struct Description {
  std::string backend;
  std::string variant = portable_variant;
  bool has_kernels = false;
  std::vector<BenchmarkInfo> benchmarks;
};

}  // namespace paceline

// What the user's arguments for `futhark bench` mean for building and for choosing data sets.
#pragma once

#include "model/text.hpp"

namespace paceline {

struct FutharkOptions {
  std::string compiler = "futhark";
  std::string backend;
  std::string entry;
  std::string spec_file;
  std::string json_file;
  std::string runner;
  std::string tuning_extension = "tuning";
  bool skips_compilation = false;
  Strings excluded_tags;
  Strings compiler_options;
  Strings program_options;
  Strings for_each_call;  // the arguments, less those that choose data sets
};

// Options that are none of these are left for Futhark to judge.
FutharkOptions read_futhark_options(const Strings& arguments);

}  // namespace paceline

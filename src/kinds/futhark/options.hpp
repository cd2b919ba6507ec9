// What the user's arguments for `futhark bench` mean for building and for choosing data sets.
#pragma once

#include "model/text.hpp"
#include "request/request.hpp"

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

// Those after --, with their files as the current folder reaches them.
inline FutharkOptions futhark_options_of(const Request& request) {
  FutharkOptions options = read_futhark_options(request.program_arguments);
  if (!options.spec_file.empty()) options.spec_file = request.build.folder / options.spec_file;
  if (has_text(options.compiler, "/")) options.compiler = request.build.folder / options.compiler;
  return options;
}

}  // namespace paceline

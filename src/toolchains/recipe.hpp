// What one benchmark program is made from, and what came of it.
#pragma once

#include "process/files.hpp"
#include "suite/column.hpp"

namespace paceline {

struct Recipe {
  fs::path source;        // empty: the harness alone, to ask for the device
  Column column;          // the back end "gbench" means a Google Benchmark source
  fs::path variant_file;  // empty for the portable variant
};

struct BuiltProgram {
  fs::path executable;        // empty if it did not build
  std::string source_digest;  // of the user's files and flags: the same for every back end
  std::string error;          // the compiler's first errors
  fs::path log;
  bool is_stale = false;  // under --no-rebuild, an input has changed since
};

}  // namespace paceline

// UniBench's benchmarks, as built-in ones with parameters.
#pragma once

#include "model/text.hpp"

namespace paceline {

struct UnibenchEntry {
  std::string suite;
  std::string name;
  std::string title;
  std::string benchmark;
  Strings params;  // UniBench's size. Empty where an input file set it: the default size stands in
  double threshold_percent;
  bool has_floats = true;  // and so the type f32; the others have one type of integers
};

const std::vector<UnibenchEntry>& unibench_entries();

// For all, Suite or Suite/Name, in any letter case. Throws UserError.
std::vector<UnibenchEntry> select_unibench(const std::string& name);

}  // namespace paceline

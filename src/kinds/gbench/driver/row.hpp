// A row of Google Benchmark's report, whichever of its three formats it was read from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace paceline {

// Tells benchmarks of one name apart, in the order of the program's list.
using GbenchInstance = std::pair<std::int64_t, std::int64_t>;

struct GbenchRow {
  std::string name;
  // Empty text for a repetition. Not set where only the end of `name` can tell.
  std::optional<std::string> aggregate;
  std::optional<GbenchInstance> instance;  // not set where only the other rows can tell
  double iterations = 0;
  Status status = Status::ok;
  std::string message;
  std::vector<Metric> numbers;
  bool coarse = false;          // its time is printed with too few digits to judge a change by
  bool follows_header = false;  // the same that the file starts with
};

}  // namespace paceline

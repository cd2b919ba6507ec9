// `paceline ur`: measures the workdir's added suites and the built-in SYCL ones, as one run.
#pragma once

#include "dropins/ur/driver_stack.hpp"
#include "pipeline/record/recording.hpp"

namespace paceline {

struct UrRequest {
  Request request;  // without operands and filters
  Strings filters;  // on cases' names, and on the labels that the runner would give them
  std::string preset = "Full";
  Repetition repetition{.calls = 3, .most_rounds = 5, .spread = 0.02};
  std::optional<DriverStack> stack;
  bool refetch = false;
  bool stops_at_failure = false;
  bool is_verbose = false;

  std::string save_name;
  std::string started;   // in place of now
  std::string revision;  // in place of the current folder's
};

// The run is stored case by case. It is not complete if it stopped early.
Recorded<Run> measure_ur_suites(UrRequest ur, Context& context);

}  // namespace paceline

// What a call puts on a device, and how much of the device's clock is not the call's own time.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "paceline/function_ref.hpp"

namespace paceline::detail {

// One kernel with one shape of block.
struct KernelFacts {
  std::string name;
  long launches = 1;                // in a call
  long threads = 0;                 // of a block
  long registers = 0;               // of a thread
  std::optional<long> local_bytes;  // of a thread: spills and stack
  long shared_bytes = 0;            // of a block
  std::optional<double> occupancy;  // theoretical, from 0 to 1
};

// Fills and copies count as launches. The counts are 0 where the back end cannot tell.
struct CallProfile {
  std::vector<KernelFacts> kernels;
  long launches = 0;
  long launches_in_series = 0;  // on the stream that has the most
  bool is_graph = false;        // one request starts several of them

  static CallProfile in_series(long count) { return {{}, count, count}; }
};

// How a case's calls start, which changes the gaps around them.
struct LaunchConditions {
  bool is_graph = false;
  const FunctionRef<>* flush = nullptr;  // it comes before each call, if they are cold
};

// The seconds in which a device does nothing, though its clock runs and its queue is full.
struct LaunchGaps {
  double around_batch = 0;  // before the first kernel and after the last, together
  double between_calls = 0;

  // A call that launches nothing has less in its time than the gaps, and keeps a tenth.
  double taken_from(double seconds_per_call, long batch) const {
    const auto calls = static_cast<double>(batch);
    const double idle = (around_batch + (calls - 1) * between_calls) / calls;
    return std::max(seconds_per_call - idle, seconds_per_call / 10);
  }
};

}  // namespace paceline::detail

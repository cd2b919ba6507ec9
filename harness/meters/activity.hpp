// Reads a trace of what a GPU did.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/call_profile.hpp"

namespace paceline::detail {

// A kernel, a fill or a copy.
struct Activity {
  std::uint64_t start = 0;  // in nanoseconds
  std::uint64_t end = 0;
  std::uint32_t request = 0;  // rises with each request of the host; a graph's nodes share one
  std::uint32_t stream = 0;
  std::optional<KernelFacts> kernel;
};

// Of the activities of one call. Kernels are listed in the order of their first launches.
CallProfile profile_of(std::vector<Activity> call);

// The seconds from the end of one call to the start of the next, at the median. Zero if the calls
// overlap, or cannot be told apart because they do not all launch the same.
double idle_between_calls(std::vector<Activity> batch, long calls);

// The protocol's field `kernels`.
std::string kernels_json(const std::vector<KernelFacts>& kernels);

}  // namespace paceline::detail

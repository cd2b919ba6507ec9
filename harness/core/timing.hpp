// What a case has asked for about the timing of its calls.
#pragma once

#include "core/host_timer.hpp"

namespace paceline::detail {

// As the benchmark declares it.
struct Timing {
  long calls = 1;
  std::optional<HostTimer> host_timer;  // in place of the sampler
  bool includes_transfers = false;
  bool is_cold = false;

  double per_call(double seconds) const { return seconds / static_cast<double>(calls); }
};

}  // namespace paceline::detail

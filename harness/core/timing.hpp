// What a case has asked for about the timing of its calls.
#pragma once

#include <optional>

#include "core/host_timer.hpp"

namespace paceline::detail {

// Set by c.calls, c.run_on_host, c.run_with_transfers, c.run_cold and --cache.
struct Timing {
  long calls = 1;
  std::optional<HostTimer> host_timer;  // in place of the sampler
  bool includes_transfers = false;
  bool is_cold = false;

  double per_call(double seconds) const { return seconds / static_cast<double>(calls); }
};

}  // namespace paceline::detail

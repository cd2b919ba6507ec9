// What a call would take if its kernels were empty.
#pragma once

#include "core/sampler.hpp"

namespace paceline::detail {

// Seconds per call, timed by `method` and less the `gaps`. A call whose launches are not known is
// taken to have one.
double launch_floor(Arrays& arrays, Channel& channel, GpuMonitor& gpu, const CallProfile& profile,
                    const Method& method, const LaunchGaps& gaps);

}  // namespace paceline::detail

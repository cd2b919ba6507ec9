// The field `gpu` of a case's samples: the driver, the clocks, the power and a call's energy.
#pragma once

#include <optional>

#include "core/channel.hpp"
#include "meters/energy.hpp"

namespace paceline::detail {

// The power of `energy` takes the place of the driver's lagging average.
JsonObject gpu_state(const NvidiaGpu& gpu, const std::optional<Energy>& energy);

}  // namespace paceline::detail

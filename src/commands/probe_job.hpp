// `paceline probe`: measures each device's ceilings, and stores them for `run`.
#pragma once

#include "request/request.hpp"

namespace paceline {

// The request gives back ends, toolchain and limits. It is stored as a run named `probe`.
Run probe_devices(Request request, Context& context);

}  // namespace paceline

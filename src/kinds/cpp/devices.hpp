// Finds out which back ends work on this machine.
#pragma once

#include <map>

#include "kinds/build_context.hpp"
#include "toolchains/backends.hpp"

namespace paceline {

struct BackendState {
  Unavailable unavailable;
  std::string device;  // for a back end with a device of its own
};

// By name. A device is asked for through a small program, unless only building is wanted.
std::map<std::string, BackendState> find_backends(const std::set<std::string>& names,
                                                  BuildContext& context, bool need_device);

}  // namespace paceline

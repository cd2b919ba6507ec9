// All that measuring knows of the outside. Tests put a script in its place.
#pragma once

#include <functional>

#include "drivers/session.hpp"

namespace paceline {

struct World {
  std::function<std::unique_ptr<Session>(const Program&)> start;
  std::function<double()> now;  // in seconds
};

World real_world(const Plan& plan);

Machine this_machine();

}  // namespace paceline

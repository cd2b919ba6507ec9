// Measures a plan's tasks one after the other, each until its median is steady or its share of the
// budget is spent.
#pragma once

#include "measure/world.hpp"
#include "model/listener.hpp"

namespace paceline {

inline constexpr const char* crowded_flag = "it often waited for a core: the machine was busy";

void measure_tasks(const Plan& plan, const World& world, Listener& listener);

}  // namespace paceline

// All that measuring needs from outside: sessions, a clock and the cores. Tests put a script in its
// place.
#pragma once

#include <functional>

#include "drivers/session.hpp"
#include "process/alarm.hpp"

namespace paceline {

struct Platform {
  std::function<std::unique_ptr<Session>(const Program&)> start;
  std::function<double()> now;                               // in seconds
  std::function<void(bool)> keep_to_one_core = [](bool) {};  // for what is started next
  std::function<void(const Strings&)> move_in_memory = [](const Strings&) {};  // executables
  // Calls the function after so many seconds, from another thread.
  std::function<Alarm(double, std::function<void()>)> set_alarm =
      [](double, const std::function<void()>&) { return Alarm(); };
  std::function<double()> time_reference_loop = [] { return no_value; };
};

Platform real_platform(const Plan& plan);

Machine this_machine();

}  // namespace paceline

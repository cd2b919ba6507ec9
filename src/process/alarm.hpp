// Calls a function after so many seconds, from another thread.
#pragma once

#include <functional>
#include <memory>

namespace paceline {

// It is called off when the last copy ends.
using Alarm = std::shared_ptr<void>;

Alarm set_real_alarm(double seconds, std::function<void()> ring);

}  // namespace paceline

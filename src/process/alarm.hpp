// Calls a function after so many seconds, from another thread.
#pragma once

#include <functional>
#include <memory>

namespace paceline {

// The alarm is cancelled when its last copy is destroyed.
using Alarm = std::shared_ptr<void>;

Alarm set_real_alarm(double seconds, std::function<void()> ring);

}  // namespace paceline

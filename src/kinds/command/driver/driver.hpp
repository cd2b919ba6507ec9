// The driver that times a whole command, or reads metrics from what it prints.
#pragma once

#include "drivers/session.hpp"

namespace paceline {

std::unique_ptr<Session> start_command_session(const Program& program, double timeout);

}  // namespace paceline

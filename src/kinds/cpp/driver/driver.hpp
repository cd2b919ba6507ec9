// The driver for programs built with paceline's harness.
#pragma once

#include "drivers/session.hpp"
#include "formats/json.hpp"

namespace paceline {

std::unique_ptr<Session> start_native_session(const Program& program, double timeout);

// The program's reply to one request. Throws CaseEnded.
Json ask_native(const Command& command, const Strings& request, double timeout);

}  // namespace paceline

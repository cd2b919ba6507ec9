// The driver for programs built with paceline's harness.
#pragma once

#include "drivers/session.hpp"
#include "model/description.hpp"

namespace paceline {

std::unique_ptr<Session> start_native_session(const Program& program, double timeout);

// These two throw CaseEnded.
Description describe_native(const Command& command, double timeout);
std::string native_device_name(const Command& command, const std::string& wanted, double timeout);

}  // namespace paceline

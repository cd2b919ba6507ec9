// Runs a program that writes events on another machine, and rewrites their paths for this one.
#pragma once

#include "model/command.hpp"
#include "protocol/events.hpp"
#include "remote/remote_machine.hpp"

namespace paceline {

// Command lines become ones to paste here, and the logs that events name are brought to
// `log_folder`. Throws LinkLost, or another error if the program dies.
void relay_events(const Command& program, const std::string& input, const RemoteMachine& remote,
                  const fs::path& log_folder, const EventSink& events);

// The same for a program that only prints an answer.
std::string relay_answer(const Command& program, const std::string& input,
                         const RemoteMachine& remote);

}  // namespace paceline

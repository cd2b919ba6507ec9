// Runs a program on another machine that writes events, and makes them mean the same here.
#pragma once

#include "hosts/site.hpp"
#include "model/command.hpp"
#include "model/listener.hpp"

namespace paceline {

// Command lines become ones to paste here, and the logs that events name are brought to
// `log_folder`. Throws LinkLost, or another error if the program dies.
void relay_events(const Command& program, const std::string& input, const Site& site,
                  const fs::path& log_folder, Listener& listener);

}  // namespace paceline

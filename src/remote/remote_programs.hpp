// The programs that commands find on another machine, as opposed to those that are copied there.
#pragma once

#include "protocol/plan.hpp"
#include "remote/remote_machine.hpp"

namespace paceline {

// For each program's name, a digest of the sizes and dates of its file and its libraries.
Settings identify_remote_programs(const std::vector<Program>& programs,
                                  const RemoteMachine& remote);

}  // namespace paceline

// The programs that commands find on another machine, as opposed to those that are copied there.
#pragma once

#include "protocol/plan.hpp"
#include "remote/remote_machine.hpp"

namespace paceline {

// By name, a digest of the size and date of each and of its libraries.
Settings identify_remote_programs(const std::vector<Program>& programs,
                                  const RemoteMachine& remote);

}  // namespace paceline

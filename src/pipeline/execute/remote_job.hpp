// Carries out a job over ssh or adb, or under an emulator. Either paceline goes there and
// builds, or it builds here and only the programs go.
#pragma once

#include "remote/remote_machine.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

// Nothing for Slurm, and for this machine without --toolchain. It may ask at the terminal.
std::optional<RemoteMachine> reach_machine(const Address& address, const Job& job,
                                           Context& context);

void perform_remotely(const Job& job, const RemoteMachine& remote, const Address& address,
                      Context& context, const EventSink& events);

}  // namespace paceline

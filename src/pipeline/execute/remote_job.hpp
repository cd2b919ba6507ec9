// Carries out an errand over ssh or adb, or under an emulator. Either paceline goes there and
// builds, or it builds here and only the programs go.
#pragma once

#include "pipeline/execute/job.hpp"
#include "remote/remote_machine.hpp"

namespace paceline {

// Nothing for Slurm, and for this machine without --toolchain. It may ask at the terminal.
std::optional<RemoteMachine> reach_machine(const Address& address, const Errand& errand,
                                           Context& context);

void perform_remotely(const Errand& errand, const RemoteMachine& remote, const Address& address,
                      Context& context, const EventSink& events);

}  // namespace paceline

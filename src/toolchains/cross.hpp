// Chooses how to build here for another machine.
#pragma once

#include "remote/remote_machine.hpp"
#include "store/workdir.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

struct CrossSetup {
  Target target;
  Strings emulator;  // starts the programs, if the remote machine cannot run them itself
};

// Uses --toolchain if it is given, or else the Android NDK or Debian's cross-compiler. Throws
// UserError if none of them builds for the remote machine.
CrossSetup cross_setup_for(const RemoteMachine& remote, const RemoteMachine& here,
                           const RemoteOptions& options, bool is_device, const Workdir& workdir);

}  // namespace paceline

// Builds here for another machine: chooses the compiler, and compiles paceline-worker with it.
#pragma once

#include "remote/remote_machine.hpp"
#include "store/workdir.hpp"
#include "toolchains/ninja.hpp"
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

// A static program, from its installed source. Throws UserError if it does not build.
fs::path build_worker_for(const Target& target, const Workdir& workdir, const OnBuildStep& on_step);

}  // namespace paceline

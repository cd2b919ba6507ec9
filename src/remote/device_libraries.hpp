// A program for a device uses the remote machine's loader, C library and driver, which belong
// together. The rest is uploaded: the compiler's runtime, the user's libraries, and whatever that
// machine does not have.
#pragma once

#include "remote/libraries.hpp"

namespace paceline {

// With the plug-ins that an offload runtime loads when it starts, and what those need.
SharedLibraries libraries_and_plugins_of(const fs::path& program, const Command& start);

// Adds them to `uploads`, and returns the words that start a program with them.
Strings pack_device_libraries(const SharedLibraries& libraries, const RemoteMachine& remote,
                              Uploads& uploads);

}  // namespace paceline

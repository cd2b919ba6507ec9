// Copies files to another machine, where their content differs. A program takes its own loader and
// shared libraries along, so that it runs on any Linux.
#pragma once

#include <map>

#include "model/command.hpp"
#include "remote/remote_machine.hpp"

namespace paceline {

// By its absolute path there, each file, link or empty folder here.
using Uploads = std::map<fs::path, fs::path>;

// Every path must lie under `remote.root`. A file appears there whole or not at all. The `exact`
// folders, which must be paceline's own, lose the files that are not in `uploads`. Throws UserError
// or LinkLost.
void upload_files(const Uploads& uploads, const RemoteMachine& remote, const Strings& exact = {});

// Removes the programs that were shipped to root/`place`, and returns the bytes that it freed.
// Without a place, it removes all that paceline has put there.
std::uintmax_t remove_shipped(const std::string& place, const RemoteMachine& remote);

struct SharedLibraries {
  fs::path loader;  // empty for a static program or a script
  std::vector<fs::path> files;
};

// For a program of this architecture, in the environment and the directory of `start`.
SharedLibraries libraries_of(const fs::path& program, const Command& start);

// For a program of another architecture, as far as its compiler finds them.
SharedLibraries foreign_libraries_of(const fs::path& program, const Command& compiler);

// Adds the files to `uploads`, in folders below `top`. Returns those as a search path.
std::string pack_library_files(const std::vector<fs::path>& files, const fs::path& top,
                               Uploads& uploads);

// Adds them to `uploads`, and returns the words that start a program with them. The loader goes
// into `loader_folder` if that is given: a program takes its folder for its own.
Strings pack_libraries(const SharedLibraries& libraries, const RemoteMachine& remote,
                       Uploads& uploads, const fs::path& loader_folder = {});

// A digest of `text` and this computer's name, so that uploads from two computers do not collide.
std::string name_for_own(const std::string& text);

// With the plug-ins that an offload runtime loads when it starts, and what those need.
SharedLibraries libraries_and_plugins_of(const fs::path& program, const Command& start);

// A program for a device uses the remote machine's loader, C library and driver, which belong
// together. The rest is uploaded: the compiler's runtime, the user's libraries, and whatever that
// machine does not have.
// Adds them to `uploads`, and returns the words that start a program with them.
Strings pack_device_libraries(const SharedLibraries& libraries, const RemoteMachine& remote,
                              Uploads& uploads);

}  // namespace paceline

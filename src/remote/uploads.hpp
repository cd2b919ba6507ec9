// Copies files to another machine: only those whose content differs there.
#pragma once

#include <map>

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

}  // namespace paceline

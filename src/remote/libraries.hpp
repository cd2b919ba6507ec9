// A program takes its own loader and shared libraries along, so that it runs on any Linux.
#pragma once

#include "model/command.hpp"
#include "remote/uploads.hpp"

namespace paceline {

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

}  // namespace paceline

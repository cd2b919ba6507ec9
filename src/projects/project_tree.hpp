// The user's files as they are: what changed since the last build, and a private copy kept in step.
#pragma once

#include "model/run.hpp"
#include "model/text.hpp"
#include "store/workdir.hpp"

namespace paceline {

// Relative paths, each with what stands for its content and permissions.
using TreeSnapshot = Settings;

// The top of the git work tree that `folder` is in; `folder` itself if there is none, or if git
// ignores it.
fs::path tree_root(const fs::path& folder);

// Tracked files, and untracked ones that are not ignored; outside git, all. Never the workdir, nor
// a CMake build folder.
TreeSnapshot take_snapshot(const fs::path& root, const Workdir& workdir);

// Those files of a snapshot that are code or say how to build it. `endings` are those of
// the languages that paceline builds itself.
std::vector<fs::path> source_files_in(const fs::path& root, const Workdir& workdir,
                                      Strings endings);

bool is_cmake_file(const fs::path& file);

// Whether it is a header or a build script. Few makefiles list those among a target's inputs.
bool is_unlisted_input(const fs::path& file);

void save_snapshot(const TreeSnapshot& snapshot, const fs::path& file);
TreeSnapshot load_snapshot(const fs::path& file);

// The files that are new, different or gone.
Strings changed_files(const TreeSnapshot& before, const TreeSnapshot& now);

// Whether it is an object file, a library or an executable.
bool is_compiled_file(const fs::path& file);

// A first copy keeps the files' dates, on which makefiles rely; a later one makes them new.
void copy_tree_files(const fs::path& root, const Strings& files, const fs::path& copy, bool first);

}  // namespace paceline

// Sources at a revision, in the workdir: one folder for each commit, shared and never built in.
#pragma once

#include <string>

#include "model/text.hpp"
#include "store/workdir.hpp"

namespace paceline {

// Whether `rev` stands for the files as they are, rather than for a commit.
inline bool is_working_tree(const std::string& rev) {
  return rev.empty() || rev == ".";
}

// Where this file or folder of the user's repository lies in a checkout of `rev`; for the working
// tree, `path` itself. A UserError if that commit has no such path.
fs::path path_at_revision(const fs::path& path, const std::string& rev, const Workdir& workdir);

// A checkout of `rev` (empty: the default branch). `url` is asked only for what is not here yet.
fs::path fetch_repository(const std::string& url, const std::string& rev, const Workdir& workdir);

// A bare copy of `url` that has all of `revs`, for `resolve_commit` and `commits_between`.
fs::path fetch_history(const std::string& remote, const Strings& revs, const Workdir& workdir);

// Moves the copy's branches and tags to where they are at `url` now.
void refresh_history(const std::string& url, const std::string& rev, const Workdir& workdir);

// Pins `rev` of the copy. Unless it is a tag or a hash, `url` is first asked where it is now.
void follow_revision(const std::string& url, const std::string& rev, const Workdir& workdir);

// The shared checkout of a commit of the repository that `folder` is in.
fs::path shared_checkout(const fs::path& folder, const std::string& hash, const Workdir& workdir);

// Makes `target` a checkout of that commit, submodules included. If it is one of another commit,
// only the files that differ are written, and untracked files stay. The caller holds a lock.
void check_out(const fs::path& folder, const std::string& hash, const fs::path& target,
               const Workdir& workdir);

}  // namespace paceline

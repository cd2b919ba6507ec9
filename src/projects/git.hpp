// Questions about a repository's history. None of them writes to the repository.
#pragma once

#include <string>
#include <vector>

#include "model/run.hpp"
#include "process/files.hpp"

namespace paceline {

// The short hash, with "-dirty" if tracked files differ. Empty outside a repository or without git.
std::string current_revision(const fs::path& folder);

// https://HOST/PATH for a remote's address in any of git's forms, without its user and password.
// Empty for a path.
std::string web_address_of(const std::string& remote);

// The web address of the remote `origin`. Empty if the repository has no such remote or revision.
std::string repository_address(const fs::path& folder, const std::string& revision);

bool names_commit(const fs::path& folder, const std::string& rev);

std::string short_hash(const fs::path& folder, const std::string& hash);

struct Commit {
  std::string hash;
  std::string subject;
};

// `A...B` is their merge base. If the clone lacks it, the UserError has the command that gets it.
Commit resolve_commit(const fs::path& folder, const std::string& rev);

// From now on, `resolve_commit` gives this process the commit that `rev` names at this moment.
void pin_revision(const fs::path& folder, const std::string& rev);
bool is_pinned(const fs::path& folder, const std::string& rev);

// For handing the pins on to another process of the same command.
Settings pinned_revisions();
void adopt_pinned_revisions(const Settings& pins);

// The first-parent path, with `good` first and `bad` last.
std::vector<Commit> commits_between(const fs::path& folder, const std::string& good,
                                    const std::string& bad);

}  // namespace paceline

// Runs git, and asks about a repository's history. No question writes to the repository.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/run.hpp"
#include "process/child.hpp"
#include "process/files.hpp"

namespace paceline {

// Inside a hook, git's variables point at the user's repository and index. This drops them.
Command outside_git_hook(Command command);

// The URL without its password, fit to be written down. From then on, git is told the password
// through its environment whenever it uses that URL.
std::string set_login_aside(const std::string& url);
std::string with_login(const std::string& url);

Finished run_git(const fs::path& folder, const Strings& arguments);

// The output without its last line break; nothing if git fails.
std::optional<std::string> ask_git(const fs::path& folder, const Strings& arguments);

// As `ask_git`, but a failure is the UserError "cannot `purpose`: git's reason".
std::string require_git(const fs::path& folder, const Strings& arguments,
                        const std::string& purpose);

// The records of output that was asked for with -z.
Strings git_records(std::string_view output);

// Arguments for the repository whose files are in `git_folder`, whatever became of its work tree.
Strings in_git_folder(const fs::path& git_folder, const Strings& arguments);

// The commit's full hash, if the repository has it.
std::optional<std::string> find_commit(const fs::path& git_folder, const std::string& rev);

// Where the repository that `folder` is in keeps its files. A UserError if there is none.
fs::path git_folder_of(const fs::path& folder);

// The top of the work tree that `folder` is in, if any.
std::optional<fs::path> work_tree_of(const fs::path& folder);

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

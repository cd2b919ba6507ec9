// Runs the git program: without prompts, hooks or optional writes, on the repository that is named.
#pragma once

#include <optional>
#include <string>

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

}  // namespace paceline

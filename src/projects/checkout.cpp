#include "projects/checkout.hpp"

#include <algorithm>

#include "model/error.hpp"
#include "projects/folder_locks.hpp"
#include "projects/git.hpp"

namespace paceline {
namespace {

// The revisions that `rev` is made of: both ends of A...B.
Strings ends_of_revision(const std::string& rev) {
  const std::size_t dots = rev.find("...");
  Strings ends{rev.substr(0, dots)};
  if (dots != std::string::npos) ends.push_back(rev.substr(dots + 3));
  std::ranges::replace(ends, std::string(), std::string("HEAD"));
  return ends;
}

void clone_history(const std::string& url, const fs::path& history) {
  const fs::path draft = history.string() + ".part";
  fs::remove_all(draft);
  // Checkouts borrow these objects, so none is ever collected. A pack arrives whole or not at all.
  require_git(".",
              {"clone", "--quiet", "--bare", "--no-local", "--template=", "--config=gc.auto=0",
               "--config=maintenance.auto=false", "--config=fetch.unpackLimit=1", "--", url, draft},
              "fetch " + url);
  fs::rename(draft, history);
}

void fetch_missing(const std::string& url, const std::string& rev, const fs::path& history) {
  // Only a fetch that was killed can have left these: the caller holds the lock.
  std::vector<fs::path> left_locks;
  for (const auto& entry : fs::recursive_directory_iterator(history)) {
    if (entry.path().extension() == ".lock") left_locks.push_back(entry.path());
  }
  for (const fs::path& file : left_locks) fs::remove(file);

  const auto fetching = [&](const std::string& refspec) {
    return Strings{"--git-dir", history,   "fetch", "--quiet", "--tags",
                   "--prune",   "--force", "--",    url,       refspec};
  };
  require_git(".", fetching("refs/heads/*:refs/heads/*"), "fetch " + url);
  const std::string name = rev.starts_with("refs/") ? rev.substr(5) : rev;
  const bool is_ref = name.find('/') != std::string::npos;
  if (!is_ref && find_commit(history, rev)) return;

  // A pull request's head, which may have moved, or a commit that is on no branch.
  run_git(".", fetching(fmt::format("{}:refs/{}{}", rev, is_ref ? "" : "fetched/by-hash-", name)));
  if (find_commit(history, rev)) return;
  throw UserError("{} has no revision \"{}\"; give a branch, a tag or a commit's hash", url, rev);
}

fs::path history_folder(const std::string& url, const Workdir& workdir) {
  return fs::absolute(workdir.area(Area::sources)) / (file_name_for(url) + ".git");
}

// What the copy lacks is fetched anyway.
bool may_have_moved(const fs::path& history, const std::string& rev) {
  const std::string name = rev.substr(0, rev.find_first_of("~^"));
  const std::optional<std::string> commit = find_commit(history, name);
  return commit && !commit->starts_with(lower_case(name)) && !name.starts_with("refs/tags/") &&
         !find_commit(history, "refs/tags/" + name);
}

}  // namespace

fs::path fetch_history(const std::string& remote, const Strings& revs, const Workdir& workdir) {
  const std::string url = set_login_aside(remote);
  fs::path history = history_folder(url, workdir);
  const FileLock lock = lock_beside(history);
  if (!fs::exists(history)) clone_history(url, history);
  for (const std::string& rev : revs) {
    for (const std::string& end : ends_of_revision(rev)) {
      if (!find_commit(history, end)) fetch_missing(url, end, history);
    }
  }
  return history;
}

void refresh_history(const std::string& url, const std::string& rev, const Workdir& workdir) {
  const fs::path history = fetch_history(url, {}, workdir);
  const FileLock lock = lock_beside(history);
  for (const std::string& end : ends_of_revision(rev))
    fetch_missing(set_login_aside(url), end, history);
}

void follow_revision(const std::string& url, const std::string& rev, const Workdir& workdir) {
  const fs::path history = history_folder(set_login_aside(url), workdir);
  if (fs::exists(history) && is_pinned(history, rev)) return;
  const auto moves = [&](const std::string& end) { return may_have_moved(history, end); };
  try {
    if (fs::exists(history) && std::ranges::any_of(ends_of_revision(rev), moves))
      refresh_history(url, rev, workdir);
  } catch (const UserError& error) {
    throw UserError(
        "{}. {} may have moved; name a tag or a commit, or add --no-rebuild to take it as it was",
        error.what(), rev);
  }
  pin_revision(fetch_history(url, {rev}, workdir), rev);
}

fs::path shared_checkout(const fs::path& folder, const std::string& hash, const Workdir& workdir) {
  const std::string name = digest(git_folder_of(folder).string()) + "-" + hash.substr(0, 16);
  fs::path target = fs::absolute(workdir.area(Area::sources)) / name;
  const fs::path finished = target.string() + ".finished";
  const FileLock lock = lock_beside(target);
  if (fs::exists(finished) && fs::exists(target)) return target;
  fs::remove(finished);
  check_out(folder, hash, target, workdir);
  write_file(finished, hash + "\n");
  return target;
}

fs::path path_at_revision(const fs::path& path, const std::string& rev, const Workdir& workdir) {
  if (is_working_tree(rev)) return path;
  // A link to a file is not followed: it may lead elsewhere at that revision.
  const fs::path whole = fs::current_path() / path;
  const fs::path real = fs::is_directory(whole)
                            ? fs::canonical(whole)
                            : fs::weakly_canonical(whole.parent_path()) / whole.filename();
  fs::path folder = real;
  while (!fs::is_directory(folder)) folder = folder.parent_path();
  const fs::path top = require_git(folder, {"rev-parse", "--show-toplevel"},
                                   fmt::format("find {} at revision {}", path.string(), rev));

  fs::path there = shared_checkout(top, resolve_commit(top, rev).hash, workdir);
  if (real != top) there /= real.lexically_relative(top);
  if (!fs::exists(there)) {
    throw UserError("{} is not in revision {}; commit it, or choose a revision that has it",
                    path.string(), rev);
  }
  return there;
}

fs::path fetch_repository(const std::string& url, const std::string& rev, const Workdir& workdir) {
  const fs::path history = fetch_history(url, {rev}, workdir);
  return shared_checkout(history, resolve_commit(history, rev).hash, workdir);
}

}  // namespace paceline

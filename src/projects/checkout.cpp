#include "projects/checkout.hpp"

#include "model/error.hpp"
#include "projects/folder_locks.hpp"
#include "projects/git.hpp"
#include "projects/git_tool.hpp"

namespace paceline {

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

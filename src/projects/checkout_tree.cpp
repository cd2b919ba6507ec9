// Writes a commit's files, and its submodules', from a repository that is only read. Each checkout
// is a new repository that borrows the objects, which also works for shallow and partial clones.
#include <algorithm>
#include <fstream>

#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"

namespace paceline {
namespace {

struct ReferenceRepo {
  fs::path git_folder;
  fs::path work_tree;  // empty if it has none
};

std::string ask_repo(const ReferenceRepo& repo, const Strings& arguments) {
  return ask_git(repo.git_folder, in_git_folder(repo.git_folder, arguments)).value_or("");
}

// What all work trees of the repository share.
fs::path common_folder(const ReferenceRepo& repo) {
  return repo.git_folder / ask_repo(repo, {"rev-parse", "--git-common-dir"});
}

// From the output of `git config -z --get-regexp`.
Settings config_entries(const std::string& output) {
  Settings entries;
  for (const std::string& record : git_records(output)) {
    const std::size_t end = record.find('\n');
    if (end != std::string::npos) entries[record.substr(0, end)] = record.substr(end + 1);
  }
  return entries;
}

// Path to commit.
Settings submodules_at(const fs::path& checkout, const std::string& commit) {
  constexpr std::string_view prefix = "160000 commit ";
  Settings submodules;
  for (const std::string& record :
       git_records(require_git(checkout, {"ls-tree", "-r", "-z", commit}, "list submodules"))) {
    if (!record.starts_with(prefix)) continue;
    const std::size_t tab = record.find('\t');
    submodules[record.substr(tab + 1)] = record.substr(prefix.size(), tab - prefix.size());
  }
  return submodules;
}

void borrow_objects(const ReferenceRepo& repo, const fs::path& target) {
  const fs::path common = common_folder(repo);
  const fs::path own = target / ".git";
  const fs::path alternates = own / "objects/info/alternates";
  const std::string line = (common / "objects").string() + "\n";
  if (!fs::exists(alternates) || read_file(alternates).find(line) == std::string::npos) {
    std::ofstream(alternates, std::ios::app) << line;
  }
  if (fs::exists(common / "shallow")) write_file(own / "shallow", read_file(common / "shallow"));

  // Builds ask `git describe` for their version.
  const std::string tags =
      ask_repo(repo, {"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"});
  write_file(own / "packed-refs", tags.empty() ? "" : tags + "\n");

  // A partial clone's missing files, and those in Git LFS, come from its remotes.
  const std::string wanted = R"(^(remote\..*\.(url|promisor|partialclonefilter)|filter\..*)$)";
  for (const auto& [key, value] :
       config_entries(ask_repo(repo, {"config", "--local", "-z", "--get-regexp", wanted}))) {
    require_git(target,
                {"config", "--", key, key.ends_with(".url") ? set_login_aside(value) : value},
                "set up " + target.string());
  }
}

// A URL that starts with ./ or ../ is relative to the superproject's own.
std::string submodule_url(const ReferenceRepo& parent, std::string url) {
  if (!url.starts_with("./") && !url.starts_with("../")) return url;
  std::string base = with_login(ask_repo(parent, {"config", "remote.origin.url"}));
  if (base.find(':') == std::string::npos) {
    base = ((parent.work_tree.empty() ? parent.git_folder : parent.work_tree) / base).string();
  }
  while (base.ends_with('/') || base.ends_with("/.")) base.pop_back();
  char separator = '/';
  while (url.starts_with("./") || url.starts_with("../")) {
    const std::size_t last = base.find_last_of("/:");
    if (url.starts_with("../") && last != std::string::npos) {
      separator = base[last];
      base.resize(last);
    }
    url.erase(0, url.find('/') + 1);
  }
  return base + separator + url;
}

// Nothing for a submodule that git itself would leave empty.
std::optional<ReferenceRepo> submodule_repo(const ReferenceRepo& parent, const Settings& modules,
                                            const std::string& path, const std::string& hash,
                                            const Workdir& workdir) {
  constexpr std::string_view head = "submodule.";
  constexpr std::string_view tail = ".path";
  const auto entry = std::ranges::find_if(
      modules, [&](const auto& each) { return each.first.ends_with(tail) && each.second == path; });
  const std::string name =
      entry == modules.end()
          ? path
          : entry->first.substr(head.size(), entry->first.size() - head.size() - tail.size());

  const fs::path work_tree = parent.work_tree.empty() ? "" : parent.work_tree / path;
  std::vector<fs::path> nearby{parent.git_folder / "modules" / name,
                               common_folder(parent) / "modules" / name};
  if (!work_tree.empty()) nearby.push_back(work_tree / ".git");
  for (const fs::path& git_folder : nearby) {
    if (fs::is_directory(git_folder) && find_commit(git_folder, hash)) {
      return ReferenceRepo{git_folder, work_tree};
    }
  }

  const auto setting = [&](const char* key) {
    const std::string full_key = fmt::format("submodule.{}.{}", name, key);
    const std::string users = ask_repo(parent, {"config", full_key});
    return users.empty() && modules.contains(full_key) ? modules.at(full_key) : users;
  };
  const std::string url = setting("url");
  if (url.empty() || setting("update") == "none") return std::nullopt;
  try {
    return ReferenceRepo{.git_folder = fetch_history(submodule_url(parent, url), {hash}, workdir)};
  } catch (const UserError& error) {
    throw UserError("submodule {}: {}", path, error.what());
  }
}

void write_commit(const ReferenceRepo& repo, const std::string& hash, const fs::path& target,
                  const Workdir& workdir) {
  const std::string purpose = fmt::format("check out {:.12} in {}", hash, target.string());
  const fs::path finished = target / ".git/paceline-finished";
  Settings former;
  if (fs::exists(finished) && find_commit(target / ".git", "HEAD")) {
    former = submodules_at(target, "HEAD");
    fs::remove(finished);
  } else {
    fs::remove_all(target);
    fs::create_directories(target);
    const std::string format = hash.size() == 64 ? "sha256" : "sha1";
    require_git(target, {"init", "--quiet", "--template=", "--object-format=" + format}, purpose);
  }
  borrow_objects(repo, target);

  const Settings submodules = submodules_at(target, hash);
  for (const auto& [path, commit] : former) {
    if (!submodules.contains(path)) fs::remove_all(target / path);
  }
  require_git(target, {"checkout", "--quiet", "--force", "--detach", hash, "--"}, purpose);
  // Git can succeed without a file that a partial clone failed to fetch.
  const Strings lost = git_records(require_git(target, {"ls-files", "-z", "--deleted"}, purpose));
  if (!lost.empty()) throw UserError("cannot {}: the clone lacks {}; fetch it", purpose, lost[0]);

  const Settings modules = config_entries(
      ask_git(target, {"config", "-z", "--file", ".gitmodules", "--get-regexp", R"(^submodule\.)"})
          .value_or(""));
  for (const auto& [path, commit] : submodules) {
    if (const auto inner = submodule_repo(repo, modules, path, commit, workdir)) {
      write_commit(*inner, commit, target / path, workdir);
    } else {
      fs::remove_all(target / path);
      fs::create_directories(target / path);
    }
  }
  write_file(finished, hash + "\n");
}

}  // namespace

void check_out(const fs::path& folder, const std::string& hash, const fs::path& target,
               const Workdir& workdir) {
  const ReferenceRepo repo{git_folder_of(folder), work_tree_of(folder).value_or("")};
  write_commit(repo, hash, fs::absolute(target), workdir);
}

}  // namespace paceline

#include "projects/git.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "model/error.hpp"
#include "patterns/pattern.hpp"

namespace paceline {
namespace {

bool is_shallow_clone(const fs::path& folder) {
  return ask_git(folder, {"rev-parse", "--is-shallow-repository"}) == "true";
}

std::string default_remote(const fs::path& folder) {
  const Strings remotes = split(ask_git(folder, {"remote"}).value_or(""), '\n');
  return std::ranges::find(remotes, "origin") == remotes.end() ? remotes[0] : "origin";
}

std::string git_line(const fs::path& folder, const Strings& arguments) {
  return Command{.argv = {"git", "-C", folder}}.with(arguments).line();
}

std::string fetch_line(const fs::path& folder, const Strings& arguments) {
  Strings words{"fetch"};
  if (is_shallow_clone(folder)) words.emplace_back("--unshallow");
  words.insert(words.end(), arguments.begin(), arguments.end());
  return git_line(folder, words);
}

std::string advice_to_get(const fs::path& folder, const std::string& rev) {
  const fs::path git_folder = git_folder_of(folder);
  const std::string name = rev.substr(0, std::min(rev.find_first_of("~^"), rev.find("@{")));
  const std::string remote = default_remote(folder);
  const bool shallow = is_shallow_clone(folder);
  if (find_commit(git_folder, name)) {
    if (!shallow) return "the history does not go back that far";
    return fmt::format("the clone is shallow; run `{}`", fetch_line(folder, {}));
  }
  if (remote.empty() || name.empty() || name.starts_with('-')) {
    return "give a branch, a tag or a commit's hash";
  }
  if (find_commit(git_folder, remote + "/" + name)) {
    return fmt::format("use {}/{}, or run `{}`", remote, rev,
                       git_line(folder, {"branch", name, remote + "/" + name}));
  }

  const std::string cause = shallow ? "the clone is shallow" : "it may not be fetched yet";
  const auto fetching = [&](const std::string& branch) {
    const std::string refspec = fmt::format("+refs/heads/{0}:refs/remotes/{1}/{0}", branch, remote);
    return fmt::format("{}; run `{}`", cause, fetch_line(folder, {remote, refspec}));
  };
  if (name.size() >= 7 && name.find_first_not_of("0123456789abcdef") == std::string::npos) {
    return fetching("*");
  }
  if (name.starts_with(remote + "/")) return fetching(name.substr(remote.size() + 1));
  return fmt::format("{}; run `{}`, or for a tag `{}`", cause,
                     fetch_line(folder, {remote, name + ":" + name}),
                     fetch_line(folder, {remote, "tag", name}));
}

std::string hash_of_revision(const fs::path& folder, const std::string& rev) {
  if (auto hash = find_commit(git_folder_of(folder), rev.empty() ? "HEAD" : rev)) return *hash;
  throw UserError("{} has no revision \"{}\": {}", folder.string(), rev,
                  advice_to_get(folder, rev));
}

// Two commits can seem unrelated only because the history between them is missing.
void refuse_if_shallow(const fs::path& folder, const std::string& one, const std::string& other) {
  if (!is_shallow_clone(folder)) return;
  throw UserError("{} lacks the history between {} and {}: the clone is shallow; run `{}`",
                  folder.string(), one, other, fetch_line(folder, {}));
}

std::string merge_base(const fs::path& folder, const std::string& one, const std::string& other) {
  const Strings question{"merge-base", hash_of_revision(folder, one),
                         hash_of_revision(folder, other)};
  if (auto hash = ask_git(folder, question)) return *hash;
  refuse_if_shallow(folder, one, other);
  throw UserError("{} and {} have no common ancestor; name a commit instead", one, other);
}

std::vector<Commit> list_commits(const fs::path& folder, Strings arguments) {
  arguments.insert(arguments.begin(), {"log", "-z", "--format=%H %s", "--encoding=UTF-8"});
  arguments.emplace_back("--");
  std::vector<Commit> commits;
  for (const std::string& record : git_records(require_git(folder, arguments, "list commits"))) {
    const std::size_t blank = record.find(' ');
    commits.push_back({record.substr(0, blank), record.substr(blank + 1)});
  }
  return commits;
}

std::mutex pins_mutex;
Settings pinned_hashes;  // by `pin_name`

std::string pin_name(const fs::path& folder, const std::string& rev) {
  return shell_line({git_folder_of(folder), rev});
}

}  // namespace

std::string current_revision(const fs::path& folder) {
  const auto hash = ask_git(folder, {"rev-parse", "--verify", "--quiet", "--short", "HEAD"});
  if (!hash) return "";
  const auto changes = ask_git(folder, {"status", "--porcelain", "--untracked-files=no"});
  return changes.value_or("").empty() ? *hash : *hash + "-dirty";
}

std::string web_address_of(const std::string& remote) {
  static const Pattern url(
      R"((https?|ssh|git)://(?:.*@)?([\w.-]+)(:\d+)?/([\w.~%/-]+?)(?:\.git)?/*)");
  static const Pattern short_form(R"((?:[^/]*@)?([\w.-]+):/?([\w.~%-][\w.~%/-]*?)(?:\.git)?/*)");
  if (const auto found = url.groups_of(remote)) {
    const Pattern::Groups& parts = *found;
    if (!remote.starts_with("http")) return fmt::format("https://{}/{}", parts[2], parts[4]);
    return fmt::format("{}://{}{}/{}", parts[1], parts[2], parts[3], parts[4]);
  }
  const auto parts = short_form.groups_of(remote);
  return parts ? fmt::format("https://{}/{}", parts->at(1), parts->at(2)) : "";
}

std::string repository_address(const fs::path& folder, const std::string& revision) {
  if (revision.empty()) return "";
  const auto remote = ask_git(folder, {"config", "remote.origin.url"});
  if (!remote || !names_commit(folder, revision.substr(0, revision.find("-dirty")))) return "";
  return web_address_of(*remote);
}

bool names_commit(const fs::path& folder, const std::string& rev) {
  return ask_git(folder, {"cat-file", "-e", "--end-of-options", rev + "^{commit}"}).has_value();
}

std::string short_hash(const fs::path& folder, const std::string& hash) {
  return require_git(folder, {"rev-parse", "--short", hash}, "name " + hash);
}

Settings pinned_revisions() {
  const std::lock_guard lock(pins_mutex);
  return pinned_hashes;
}

void adopt_pinned_revisions(const Settings& pins) {
  const std::lock_guard lock(pins_mutex);
  pinned_hashes.insert(pins.begin(), pins.end());
}

void pin_revision(const fs::path& folder, const std::string& rev) {
  adopt_pinned_revisions({{pin_name(folder, rev), resolve_commit(folder, rev).hash}});
}

bool is_pinned(const fs::path& folder, const std::string& rev) {
  return pinned_revisions().contains(pin_name(folder, rev));
}

Commit resolve_commit(const fs::path& folder, const std::string& rev) {
  const Settings pins = pinned_revisions();
  if (const auto pin = pins.find(pin_name(folder, rev)); pin != pins.end())
    return list_commits(folder, {"-1", pin->second}).at(0);
  const std::size_t dots = rev.find("...");
  const std::string hash = dots == std::string::npos
                               ? hash_of_revision(folder, rev)
                               : merge_base(folder, rev.substr(0, dots), rev.substr(dots + 3));
  return list_commits(folder, {"-1", hash}).at(0);
}

std::vector<Commit> commits_between(const fs::path& folder, const std::string& good,
                                    const std::string& bad) {
  const Commit first = resolve_commit(folder, good);
  const Commit last = resolve_commit(folder, bad);
  if (first.hash == last.hash) {
    throw UserError("{} and {} are the same commit; name an older one as good", good, bad);
  }
  if (ask_git(folder, {"merge-base", "--is-ancestor", last.hash, first.hash})) {
    throw UserError("{} is newer than {}; name the older commit first", good, bad);
  }
  if (!ask_git(folder, {"merge-base", "--is-ancestor", first.hash, last.hash})) {
    refuse_if_shallow(folder, good, bad);
    throw UserError("{0} is no ancestor of {1}; start from their merge base, {0}...{1}", good, bad);
  }

  // If `good` came in by a merge, the commits before that merge lack its changes and are left out.
  const std::string range = first.hash + ".." + last.hash;
  std::set<std::string> descendants;
  for (const Commit& commit : list_commits(folder, {"--ancestry-path", range})) {
    descendants.insert(commit.hash);
  }
  std::vector<Commit> path{first};
  for (const Commit& commit : list_commits(folder, {"--first-parent", "--reverse", range})) {
    if (descendants.contains(commit.hash)) path.push_back(commit);
  }
  return path;
}

}  // namespace paceline

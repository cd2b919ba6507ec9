// Runs the git program: without prompts, hooks or optional writes, on the repository that is named.
#include <cstdlib>
#include <mutex>

#include "model/error.hpp"
#include "model/secret_syntax.hpp"
#include "model/secrets.hpp"
#include "projects/git.hpp"

namespace paceline {
namespace {

std::string git_reason(const Finished& finished) {
  for (const std::string& line : split(finished.errors, '\n')) {
    if (line.starts_with("fatal: ") || line.starts_with("error: "))
      return masked(line).substr(7, 300);
  }
  const std::string last = last_line(finished.errors);
  return last.empty() ? "git " + finished.exit.describe() : last;
}

std::string without_last_break(std::string text) {
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::mutex logins_mutex;
Settings logins;  // each URL without its password, and with it

Settings known_logins() {
  const std::lock_guard lock(logins_mutex);
  return logins;
}

// Git reads settings from GIT_CONFIG_KEY_n and GIT_CONFIG_VALUE_n. Ours follow the user's own.
void add_logins(Settings& environment) {
  long count = std::strtol(variable_or("GIT_CONFIG_COUNT", "0").c_str(), nullptr, 10);
  for (const auto& [plain, whole] : known_logins()) {
    environment[fmt::format("GIT_CONFIG_KEY_{}", count)] = "url." + whole + ".insteadOf";
    environment[fmt::format("GIT_CONFIG_VALUE_{}", count)] = plain;
    environment["GIT_CONFIG_COUNT"] = std::to_string(++count);
  }
}

}  // namespace

std::string set_login_aside(const std::string& url) {
  learn_secrets(url);
  std::string plain = without_login(url);
  const std::lock_guard lock(logins_mutex);
  if (plain != url) logins[plain] = url;
  return plain;
}

std::string with_login(const std::string& url) {
  const Settings urls = known_logins();
  return urls.contains(url) ? urls.at(url) : url;
}

Command outside_git_hook(Command command) {
  Strings prefix{"env"};
  for (const char* name :
       {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY",
        "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_PREFIX", "GIT_NAMESPACE", "GIT_QUARANTINE_PATH",
        "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE", "GIT_CONFIG"}) {
    if (std::getenv(name) != nullptr) prefix.insert(prefix.end(), {"-u", name});
  }
  if (prefix.size() > 1) command.argv.insert(command.argv.begin(), prefix.begin(), prefix.end());
  return command;
}

Finished run_git(const fs::path& folder, const Strings& arguments) {
  Command git{.argv = {"git", "-C", fs::current_path() / folder, "--no-optional-locks", "-c",
                       "core.hooksPath=/dev/null", "-c", "core.fsmonitor=", "-c",
                       "log.showSignature=false", "-c", "submodule.recurse=false"},
              .environment = {{"GIT_TERMINAL_PROMPT", "0"},
                              {"GCM_INTERACTIVE", "never"},
                              {"SSH_ASKPASS", "false"},
                              {"SSH_ASKPASS_REQUIRE", "force"},
                              {"LC_ALL", "C"}}};
  add_logins(git.environment);
  return run_tool(outside_git_hook(git.with(arguments)));
}

std::optional<std::string> ask_git(const fs::path& folder, const Strings& arguments) {
  Finished finished = run_git(folder, arguments);
  if (!finished.exit.ok()) return std::nullopt;
  return without_last_break(std::move(finished.output));
}

std::string require_git(const fs::path& folder, const Strings& arguments,
                        const std::string& purpose) {
  Finished finished = run_git(folder, arguments);
  if (finished.exit.code == 127) throw UserError("cannot {}: install git", purpose);
  if (!finished.exit.ok()) throw UserError("cannot {}: {}", purpose, git_reason(finished));
  return without_last_break(std::move(finished.output));
}

Strings git_records(std::string_view output) {
  Strings records = split(output, '\0');
  records.pop_back();
  return records;
}

Strings in_git_folder(const fs::path& git_folder, const Strings& arguments) {
  return Command{{"--git-dir", git_folder, "--work-tree", git_folder}}.with(arguments).argv;
}

std::optional<std::string> find_commit(const fs::path& git_folder, const std::string& rev) {
  const auto object_named = [&](const std::string& name) {
    return ask_git(git_folder, in_git_folder(git_folder, {"rev-parse", "--verify", "--quiet",
                                                          "--end-of-options", name}));
  };
  // In two steps, since a suffix would become part of a revision such as ":/subject".
  const auto object = rev.starts_with('^') ? std::nullopt : object_named(rev);
  return object ? object_named(*object + "^{commit}") : std::nullopt;
}

fs::path git_folder_of(const fs::path& folder) {
  return require_git(folder, {"rev-parse", "--absolute-git-dir"},
                     "read the history of " + folder.string());
}

std::optional<fs::path> work_tree_of(const fs::path& folder) {
  const auto top = ask_git(folder, {"rev-parse", "--show-toplevel"});
  if (!top || top->empty()) return std::nullopt;
  return *top;
}

}  // namespace paceline

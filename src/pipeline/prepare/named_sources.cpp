#include "pipeline/prepare/named_sources.hpp"

#include <algorithm>

#include "dependencies/code_files.hpp"
#include "dependencies/program_files.hpp"
#include "model/error.hpp"
#include "pipeline/resolve/operands.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "projects/project_tree.hpp"
#include "suite/manifest_tables.hpp"
#include "suite/sweep.hpp"
#include "toolchains/file_state.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

constexpr const char* saved_commits = "commits";
constexpr const char* saved_contents = "contents";

std::vector<fs::path> pin_and_list_sources(const Request& request, Context& context,
                                           std::vector<fs::path>& trees) {
  std::vector<fs::path> files;
  for (const Operand& operand : read_operands(request, context.workdir_root())) {
    if (operand.kind->traits.is_built_in) continue;
    const WatchedSources watched = operand.kind->pin_sources(operand, request, context);
    files.insert(files.end(), watched.files.begin(), watched.files.end());
    if (!watched.tree.empty()) trees.push_back(watched.tree);
  }
  for (const std::string& word : anchored_flags(request.build.link, request.build.folder)) {
    if (word.starts_with('/') && !is_system_file(word)) files.emplace_back(word);
  }
  return files;
}

void add_program_contents(const Request& request, const fs::path& workdir, Settings& contents) {
  if (!is_working_tree(request.rev)) return;
  ProgramFiles search;
  for (const Operand& operand : read_operands(request, workdir)) {
    for (Command& command : operand.kind->commands(operand)) {
      for (const auto& [name, value] : request.environment) command.environment[name] = value;
      const Program program{.command = command, .prepare = request.prepare};
      for (const ProgramFile& each : search.of(program.in_folder(request.build.folder))) {
        const fs::path& file = each.path;
        // A node has system files of its own.
        if (each.writers.empty() && !file.string().starts_with("/usr/") && !is_system_file(file) &&
            !contents.contains(file)) {
          contents[file] = content_identity(file);
        }
      }
    }
  }
}

}  // namespace

NamedSources::NamedSources(const Request& request, Context& context) {
  std::vector<fs::path> trees;
  for (const fs::path& file : pin_and_list_sources(request, context, trees)) {
    contents_[file] = content_identity(file);
    states_[file] = stat_signature({file});
  }
  for (const fs::path& tree : trees) {
    if (work_tree_of(tree)) indexes_.push_back(git_folder_of(tree) / "index");
  }
  state_of_indexes_ = stat_signature(indexes_);
}

// A build may write a file again as it was. But if git did, as in a checkout of another branch and
// back, the compiler may have read what was there in between.
void NamedSources::require_unchanged() const {
  const bool git_has_written = stat_signature(indexes_) != state_of_indexes_;
  for (const auto& [file, state] : states_) {
    if (stat_signature({file}) == state) continue;
    if (!git_has_written && content_identity(file) == contents_.at(file)) continue;
    throw UserError(
        "{} changed before the command had built it, so nothing was measured; run it again, or "
        "commit and name that revision. If the build writes this file, have git ignore it",
        file);
  }
}

void save_named_sources(const Job& job, const fs::path& folder, Context& context) {
  Settings contents;
  for (const Request& request : job.requests()) {
    if (job.is<BisectWork>()) continue;  // it builds commits
    std::vector<fs::path> trees;
    for (const fs::path& file : pin_and_list_sources(request, context, trees))
      contents[file] = content_identity(file);
    add_program_contents(request, context.workdir_root(), contents);
  }
  save_snapshot(pinned_revisions(), folder / saved_commits);
  save_snapshot(contents, folder / saved_contents);
}

std::string adopt_named_sources(const fs::path& folder) {
  const Settings commits = load_snapshot(folder / saved_commits);
  const Settings contents = load_snapshot(folder / saved_contents);
  adopt_pinned_revisions(commits);
  for (const auto& [file, content] : contents) {
    if (content_identity(file) != content) throw changed_in_queue(file);
  }
  return digest(Command{.environment = commits}.line() + Command{.environment = contents}.line());
}

std::set<fs::path> code_changed_since_saving(const fs::path& folder, const fs::path& workdir) {
  const auto saving = time_of_change(folder / saved_contents);
  std::set<fs::path> files = CodeTree(fs::current_path()).files();
  const std::string built = fs::weakly_canonical(workdir) / "";
  std::erase_if(files, [&](const fs::path& file) {
    return time_of_change(file) <= saving || file.string().starts_with(built);
  });
  return files;
}

UserError changed_in_queue(const std::string& file) {
  return UserError(
      "{} changed while the job was queued; submit it again. To go on editing meanwhile, commit "
      "and name that revision",
      file);
}

}  // namespace paceline

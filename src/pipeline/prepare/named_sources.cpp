#include "pipeline/prepare/named_sources.hpp"

#include <algorithm>

#include "dependencies/code_files.hpp"
#include "dependencies/program_files.hpp"
#include "kinds/included_files.hpp"
#include "kinds/manifest/listing.hpp"
#include "model/error.hpp"
#include "projects/checkout.hpp"
#include "projects/git.hpp"
#include "projects/git_tool.hpp"
#include "projects/project_tree.hpp"
#include "suite/manifest_tables.hpp"
#include "suite/parameters.hpp"
#include "toolchains/file_state.hpp"
#include "toolchains/flags.hpp"

namespace paceline {
namespace {

constexpr const char* saved_commits = "commits";
constexpr const char* saved_contents = "contents";

// What goes wrong here goes wrong again where the operand is built, and is reported there.
void pin_operand(const Operand& operand, const Request& request, Context& context) {
  try {
    if (operand.kind == Operand::Kind::manifest) {
      for (const ManifestSuite& suite : selected_suites(operand)) {
        pin_project_revisions(suite, {.rev = request.rev, .no_rebuild = request.no_rebuild},
                              context.workdir());
      }
    } else if (operand.kind != Operand::Kind::built_in && !is_working_tree(request.rev)) {
      pin_revision(folder_of(operand), request.rev);
    }
  } catch (const UserError&) {
    return;
  }
}

bool builds_own_folder(const ManifestProject& project) {
  return project.is_local() && (project.cmake || !project.build.empty());
}

// Empty if it builds none.
fs::path working_tree_of(const Operand& operand, const Request& request) {
  if (operand.kind != Operand::Kind::manifest) return {};
  const auto builds = [](const ManifestSuite& suite) {
    return builds_own_folder(suite) || std::ranges::any_of(suite.components, builds_own_folder);
  };
  if (request.no_rebuild || !std::ranges::any_of(selected_suites(operand), builds)) return {};
  return tree_root(fs::canonical(operand.path.parent_path()));
}

std::vector<fs::path> pin_and_list_sources(const Request& request, Context& context,
                                           std::vector<fs::path>& trees) {
  std::vector<fs::path> files;
  for (const Operand& operand : read_operands(request)) {
    pin_operand(operand, request, context);
    if (operand.kind == Operand::Kind::manifest) files.push_back(operand.path);
    if (!is_working_tree(request.rev)) continue;
    std::ranges::copy(source_files_of(operand, request.build), std::back_inserter(files));
    if (const fs::path tree = working_tree_of(operand, request); !tree.empty()) {
      std::ranges::copy(source_files_in(tree, context.workdir()), std::back_inserter(files));
      trees.push_back(tree);
    }
  }
  for (const std::string& word : anchored_flags(request.build.link, request.build.folder)) {
    if (word.starts_with('/') && !is_system_file(word)) files.emplace_back(word);
  }
  return files;
}

// The commands that run the user's own programs, as far as they are known before a build.
std::vector<Command> unbuilt_commands_of(const Operand& operand) {
  if (operand.kind == Operand::Kind::command) return {{{"sh", "-c", operand.text}}};
  if (operand.kind == Operand::Kind::executable) return {{{operand.path}}};
  std::vector<Command> commands;
  if (operand.kind != Operand::Kind::manifest) return commands;
  for (const ManifestSuite& suite : selected_suites(operand)) {
    Settings placeholders = placeholders_known_to(suite);
    if (suite.is_local() && !builds_own_folder(suite)) placeholders["source"] = suite.folder;
    for (const ManifestBenchmark& entry : suite.benchmarks) {
      for (const Params& params : combinations(entry.params))
        commands.push_back(benchmark_command(entry, params, placeholders));
    }
  }
  return commands;
}

void add_program_contents(const Request& request, Settings& contents) {
  if (!is_working_tree(request.rev)) return;
  ProgramFiles search;
  for (const Operand& operand : read_operands(request)) {
    for (Command& command : unbuilt_commands_of(operand)) {
      for (const auto& [name, value] : request.environment) command.environment[name] = value;
      for (const ProgramFile& each : search.of({.command = command, .prepare = request.prepare})) {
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

void save_named_sources(Errand errand, const fs::path& folder, Context& context) {
  Settings contents;
  for (const Request* request : errand.requests()) {
    if (errand.kind == Errand::Kind::bisect) continue;  // it builds commits
    std::vector<fs::path> trees;
    for (const fs::path& file : pin_and_list_sources(*request, context, trees))
      contents[file] = content_identity(file);
    add_program_contents(*request, contents);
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

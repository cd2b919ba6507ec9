#include "worker/used_code.hpp"

#include "dependencies/imported_files.hpp"
#include "drivers/driver.hpp"

namespace paceline {

void UsedCode::add(const Program& program, const std::vector<ProgramFile>& named) {
  Watched& watched =
      programs_.emplace_back(Watched{program.command, driver_of(program).runs_any_command});
  for (const ProgramFile& each : named) {
    std::error_code missing;
    watched.named.insert(fs::canonical(each.path, missing));
    if (!each.is_import || !each.writers.empty()) continue;
    files_.try_emplace(each.path, state_of_file(each.path));
    watched.dependencies[each.path] = {};
  }
  if (program.is_named_by_content) return;
  for (const fs::path& folder : code_folders_of(program.command, named)) {
    const auto [tree, is_new] = trees_.try_emplace(folder, folder);
    watched.trees.push_back(&tree->second);
    if (!is_new) continue;
    for (const fs::path& file : tree->second.files()) files_.try_emplace(file, state_of_file(file));
  }
}

void UsedCode::expect_use(std::size_t program) {
  const Watched& watched = programs_.at(program);
  if (watched.slices > 0 || watched.trees.empty()) return;
  std::vector<fs::path> files;
  for (const CodeTree* tree : watched.trees)
    files.insert(files.end(), tree->files().begin(), tree->files().end());
  uses().begin(files);
}

FileUseWatch& UsedCode::uses() {
  return uses_ ? *uses_ : uses_.emplace();
}

void UsedCode::learn(std::size_t index) {
  Watched& program = programs_[index];
  std::map<fs::path, Use> used = uses().first_uses();
  for (CodeTree* tree : program.trees) {
    for (const fs::path& file : tree->find_new_files()) used.emplace(file, Use::written);
  }
  for (const auto& [file, use] : used) {
    std::error_code missing;
    if (file.extension() == ".pyc" || program.named.contains(fs::canonical(file, missing)))
      continue;
    const bool is_code = program.is_command ? is_code_file(file) : is_elf_file(file);
    if (!is_code && fs::exists(file, missing)) continue;  // as after `make clean`
    // A process that lives on does not read its libraries again, so no call could clear them.
    if (!program.is_command && use == Use::written) continue;
    program.dependencies[file] = {program.is_command ? file : fs::path(), use == Use::written};
    files_.try_emplace(file);
  }
  if (!program.is_command) return;
  for (const auto& [file, use] : used) learn_modules(program, file, use);
}

// Python does not read a module that it has compiled before, but __pycache__/MODULE.VERSION.pyc.
void UsedCode::learn_modules(Watched& program, const fs::path& file, Use use) {
  std::error_code missing;
  if (file.extension() == ".pyc") {
    const std::string name = file.filename();
    const fs::path source =
        file.parent_path().parent_path() / (name.substr(0, name.find('.')) + ".py");
    if (files_.contains(source) && !program.named.contains(fs::canonical(source, missing)))
      program.dependencies[source].evidence = file;
  } else if (file.extension() == ".py" && use == Use::read &&
             !program.named.contains(fs::canonical(file, missing)) && fs::exists(file, missing)) {
    for (const fs::path& imported : imported_files(file, program.command)) {
      files_.try_emplace(imported, state_of_file(imported));
      program.dependencies.try_emplace(imported, file);
    }
  }
}

void UsedCode::begin_slice(std::size_t program) {
  for (auto& [path, dependency] : programs_.at(program).dependencies) {
    const std::string before = std::exchange(dependency.state, state_of_file(path));
    dependency.has_changed_between = dependency.state != before;
  }
}

// Another program of the plan may have built it in its own way, and this one used that.
bool UsedCode::is_anothers_build(const fs::path& path, Dependency& dependency,
                                 bool is_first_slice) {
  const std::string before = std::exchange(dependency.state, state_of_file(path));
  if (is_first_slice) {
    dependency.content = content_identity(path);
    return false;
  }
  if (before != dependency.state) return false;
  return std::exchange(dependency.has_changed_between, false) &&
         content_identity(path) != dependency.content;
}

// A program may build its own code: in its first call, or in every one.
bool UsedCode::is_in_doubt(std::size_t index, const fs::path& path, Dependency& dependency) {
  File& file = files_.at(path);
  const int slices = programs_[index].slices;
  if (is_anothers_build(path, dependency, slices == 0)) return true;
  const bool has_changed = dependency.state != file.state;
  // Two programs that each build it.
  if (has_changed && file.writer.value_or(index) != index) file.is_output = true;
  if (has_changed && (file.is_output || dependency.is_being_built)) {
    file.state = dependency.state;
    file.writer = index;
    if (slices == 0 && !file.is_reported) unreported_[path] = "";
    return false;
  }
  if (file.is_output) return false;
  // After two changes, one that then stays as it is was neither built once nor an output.
  if (has_changed || (std::exchange(dependency.is_being_built, false) && slices > 1)) return true;
  if (!std::exchange(file.is_reported, true)) unreported_[path] = dependency.content;
  return false;
}

std::optional<fs::path> UsedCode::settle(Watched& program, const std::vector<fs::path>& doubts,
                                         const std::function<void()>& call_again) {
  std::vector<fs::path> evidence_files;
  std::map<fs::path, std::chrono::nanoseconds> times;
  for (const fs::path& path : doubts) {
    evidence_files.push_back(program.dependencies.at(path).evidence);
    times[path] = time_of_change(path);
  }
  uses().begin(evidence_files);
  if (program.is_command) call_again();
  const std::map<fs::path, Use> used = uses().first_uses();
  for (const auto& [path, time] : times) {
    const fs::path evidence = program.dependencies.at(path).evidence;
    if (program.is_command && time_of_change(path) != time) {
      files_.at(path).is_output = true;
      program.dependencies.at(path).state = state_of_file(path);
    } else if (evidence.empty() || used.contains(evidence)) {
      return path;
    } else {
      program.dependencies.erase(path);
    }
  }
  return std::nullopt;
}

std::optional<fs::path> UsedCode::changed_code(std::size_t program,
                                               const std::function<void()>& call_again) {
  Watched& watched = programs_.at(program);
  if (watched.slices == 0 && !watched.trees.empty()) learn(program);
  std::vector<fs::path> doubts;
  for (auto& [path, dependency] : watched.dependencies) {
    if (is_in_doubt(program, path, dependency)) doubts.push_back(path);
  }
  ++watched.slices;
  return doubts.empty() ? std::nullopt : settle(watched, doubts, call_again);
}

}  // namespace paceline

#include "toolchains/builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "formats/json.hpp"
#include "process/output_log.hpp"
#include "suite/catalog.hpp"

namespace paceline {
namespace {

std::vector<fs::path> files_ending_in(const fs::path& folder, const char* extension) {
  std::vector<fs::path> files;
  std::error_code missing;
  for (const auto& entry : fs::recursive_directory_iterator(folder, missing)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  return files;
}

bool is_record_current(const fs::path& file, FileDigests& digests) {
  if (!fs::exists(file)) return false;
  const Json inputs = Json::parse(read_file(file), nullptr, false);
  return inputs.is_object() && digests.are_current(inputs);
}

// Removes a build tree's stale objects. Ninja goes by dates, and would reuse an object after an
// older file was moved into its source's place; so each target also records the content of its
// inputs.
class TreeObjects {
 public:
  // Before the build: removes the executables, and the objects whose inputs have changed.
  TreeObjects(fs::path out, const std::vector<ProgramTargets>& programs);

  // After the build.
  void record_inputs();
  void record_output(const TreeOutput& output) const;

  // What its compiler printed, in this build or in the one that made its object.
  std::string output_of(const std::string& target) const;

  // All that went into a program, or only into its benchmark's own object.
  Inputs inputs_of(const ProgramTargets& program);
  const Inputs& own_inputs_of(const ProgramTargets& program) {
    return inputs_[program.objects.front()];
  }

 private:
  fs::path record_file(const std::string& target) const;
  fs::path output_file(const std::string& target) const {
    return record_file(target).replace_filename("output.txt");
  }

  fs::path out_;
  std::set<std::string> targets_;
  std::chrono::system_clock::time_point started_;
  FileDigests digests_;
  std::map<std::string, Inputs> inputs_;
};

TreeObjects::TreeObjects(fs::path out, const std::vector<ProgramTargets>& programs)
    : out_(std::move(out)) {
  for (const ProgramTargets& program : programs) {
    fs::remove(out_ / program.executable);
    targets_.insert(program.objects.begin(), program.objects.end());
  }
  FileDigests before;
  for (const std::string& target : targets_) {
    const fs::path record = record_file(target);
    if (is_record_current(record, before)) continue;
    fs::remove(record);
    for (const fs::path& object : files_ending_in(record.parent_path(), ".o")) fs::remove(object);
  }
  started_ = std::chrono::system_clock::now();
}

fs::path TreeObjects::record_file(const std::string& target) const {
  return out_ / "CMakeFiles" / (target + ".dir") / "inputs.json";
}

void TreeObjects::record_inputs() {
  for (auto& [target, files] : compiled_files(out_)) {
    if (!targets_.contains(target)) continue;
    // What paceline and CMake generate follows from the rest.
    std::erase_if(files, [&](const std::string& file) {
      return fs::path(file).lexically_normal().string().starts_with(out_.parent_path().string());
    });
    inputs_[target] = digests_.record(files, started_);
    write_file(record_file(target), dump_json(inputs_[target]));
  }
}

void TreeObjects::record_output(const TreeOutput& output) const {
  for (const auto& [target, text] : output.printed) {
    if (targets_.contains(target)) write_log(output_file(target), text);
  }
}

std::string TreeObjects::output_of(const std::string& target) const {
  return fs::exists(output_file(target)) ? read_file(output_file(target)) : "";
}

Inputs TreeObjects::inputs_of(const ProgramTargets& program) {
  Strings files = linked_files(out_ / (program.executable + ".d"));
  for (const fs::path& file : files_ending_in(installed_folder("harness"), ".cmake"))
    files.push_back(file);
  Inputs inputs = digests_.record(files, started_);
  for (const std::string& target : program.objects)
    inputs.insert(inputs_[target].begin(), inputs_[target].end());
  return inputs;
}

constexpr const char* record_name = "record.json";

// The output of the failed steps that this program needed; of the whole build if there are none.
std::string errors_of(const ProgramTargets& targets, const TreeOutput& output) {
  for (const auto& [step, text] : output.failures) {
    const std::string padded = step + " ";
    const auto compiles = [&](const std::string& target) {
      return has_text(padded, "/" + target + ".dir/");
    };
    const bool is_needed = has_text(padded, " " + targets.executable + " ") ||
                           std::ranges::any_of(targets.objects, compiles);
    if (is_needed && !text.empty()) return text;
  }
  return output.log;
}

std::set<std::string> own_targets_of(const std::vector<ProgramTargets>& programs) {
  std::set<std::string> targets;
  for (const ProgramTargets& program : programs) {
    targets.insert(program.executable);
    targets.insert(program.objects.begin(), program.objects.begin() + std::ssize(program.sources));
  }
  return targets;
}

// Into the program's folder, so that it can be shown for as long as the program is up to date.
std::vector<StepOutput> keep_outputs(const ProgramTargets& targets, const TreeObjects& objects,
                                     const TreeOutput& output, const fs::path& folder) {
  std::vector<StepOutput> kept;
  const auto keep = [&](const fs::path& source, const std::string& text) {
    if (trim(text).empty()) return;
    fs::create_directories(folder);
    kept.push_back({source, folder / fmt::format("output-{}.log", kept.size() + 1)});
    write_log(kept.back().file, text);
  };
  for (std::size_t i = 0; i < targets.sources.size(); ++i)
    keep(targets.sources[i], objects.output_of(targets.objects[i]));
  if (output.printed.contains(targets.executable)) keep({}, output.printed.at(targets.executable));
  return kept;
}

// A compiler that was rebuilt in place makes every object worthless.
void start_afresh_unless_same(const fs::path& tree, const std::string& signature) {
  const fs::path file = tree / "compilers";
  if (fs::exists(file) && read_file(file) == signature) return;
  fs::remove_all(tree / "out");
  write_file(file, signature);
}

}  // namespace

Builder::Builder(const Workdir& workdir, Toolchain& toolchain, bool no_rebuild, BuildHooks hooks)
    : workdir_(&workdir),
      toolchain_(&toolchain),
      no_rebuild_(no_rebuild),
      hooks_(std::move(hooks)) {}

const Builder::Tree& Builder::tree_for(const Recipe& recipe) {
  const std::string& backend = recipe.column.backend;
  if (!trees_.contains(backend)) {
    const TreeSettings settings = tree_settings(*toolchain_, backend);
    trees_.emplace(backend, Tree{settings, settings.key(), settings.compiler_signature()});
  }
  return trees_.at(backend);
}

fs::path Builder::program_folder(const Recipe& recipe) {
  std::string settings = tree_for(recipe).key;
  for (const fs::path& source : toolchain_->linked_sources()) settings += source;
  return workdir_->area(Area::programs) / (program_target_name(recipe) + "-" + digest(settings));
}

std::optional<BuiltProgram> Builder::find_built(const Recipe& recipe) {
  const fs::path folder = program_folder(recipe);
  if (!fs::exists(folder / record_name)) return std::nullopt;
  const Json record = Json::parse(read_file(folder / record_name), nullptr, false);
  if (!record.is_object()) return std::nullopt;
  const bool is_current = record.at("compilers") == tree_for(recipe).signature &&
                          digests_.are_current(record.at("inputs"));
  BuiltProgram built{.executable = folder / record.at("executable").get<std::string>(),
                     .source_digest = record.at("source_digest"),
                     .is_stale = !is_current};
  if (!fs::exists(built.executable) || (built.is_stale && !no_rebuild_)) return std::nullopt;
  for (const Json& output : record.value("outputs", Json::array())) {
    built.outputs.push_back(
        {output.at("source").get<std::string>(), folder / output.at("file").get<std::string>()});
  }
  return built;
}

std::vector<BuiltProgram> Builder::build(const std::vector<Recipe>& recipes) {
  std::map<std::string, std::vector<Recipe>> missing;  // by tree
  for (const Recipe& recipe : recipes) {
    const auto [place, is_new] = known_.try_emplace(program_folder(recipe));
    if (!is_new) continue;
    if (const auto built = find_built(recipe)) {
      place->second = *built;
    } else {
      missing[tree_for(recipe).key].push_back(recipe);
    }
  }
  const Descriptor machine_lock = missing.empty() ? Descriptor() : hooks_.lock_machine();
  for (const auto& [key, group] : missing) build_in(tree_for(group.front()), group);

  std::vector<BuiltProgram> programs;
  programs.reserve(recipes.size());
  for (const Recipe& recipe : recipes) programs.push_back(known_.at(program_folder(recipe)));
  return programs;
}

void Builder::build_in(const Tree& tree, const std::vector<Recipe>& recipes) {
  const fs::path folder = workdir_->area(Area::builds) / tree.key;
  fs::create_directories(folder);
  const FileLock lock =
      FileLock::acquire(folder / "lock", FileLock::Mode::exclusive, hooks_.on_wait);
  start_afresh_unless_same(folder, tree.signature);
  const std::vector<ProgramTargets> targets =
      write_tree_project(folder, *toolchain_, tree.settings, recipes);

  TreeObjects objects(folder / "out", targets);
  // ccache would judge a compiler by its driver alone.
  const TreeOutput output =
      build_tree(folder, {{"CCACHE_COMPILERCHECK", "string:" + tree.signature}}, hooks_.on_step,
                 own_targets_of(targets));
  objects.record_output(output);
  objects.record_inputs();

  for (std::size_t i = 0; i < recipes.size(); ++i) {
    BuiltProgram& built = known_[program_folder(recipes[i])];
    const fs::path executable = folder / "out" / targets[i].executable;
    if (fs::exists(executable)) {
      built = {.executable = executable,
               .source_digest = source_digest(recipes[i].source, objects.own_inputs_of(targets[i])),
               .outputs = keep_outputs(targets[i], objects, output, program_folder(recipes[i]))};
      publish(recipes[i], objects.inputs_of(targets[i]), built);
      continue;
    }
    const std::string errors = errors_of(targets[i], output);
    built = {.error = first_errors(errors),
             .log = workdir_->area(Area::logs) / (targets[i].executable + ".log")};
    write_log(built.log, errors);
  }
}

// Leaves out the harness's and the system's headers, which differ from back end to back end.
std::string Builder::source_digest(const fs::path& source, const Inputs& inputs) const {
  const Strings foreign{"/usr/", installed_folder("harness"), workdir_->area(Area::builds)};
  std::string facts = shell_line(toolchain_->cxx_flags()) + shell_line(toolchain_->cuda_flags());
  for (const auto& [file, content] : inputs) {
    const auto holds_file = [&, &file = file](const std::string& folder) {
      return file.starts_with(folder);
    };
    const bool is_beside =
        holds_file(source.parent_path()) && !holds_file(foreign[1]) && !holds_file(foreign[2]);
    if (is_beside || std::ranges::none_of(foreign, holds_file)) {
      // A file that changed during the build matches nothing, not even another such file.
      facts += content == "unknown" ? stat_signature({file}) : content;
    }
  }
  return digest(facts);
}

void Builder::publish(const Recipe& recipe, const Inputs& inputs, BuiltProgram& built) {
  const fs::path executable = built.executable;
  const fs::path folder = program_folder(recipe);
  const std::string name = digest(read_file(executable));
  fs::create_directories(folder);
  if (fs::exists(folder / name)) {
    fs::remove(executable);
  } else {
    fs::rename(executable, folder / name);
  }
  built.executable = folder / name;
  Json outputs = Json::array();
  for (const auto& [source, file] : built.outputs)
    outputs.push_back({{"source", source.string()}, {"file", file.filename().string()}});
  write_file(folder / record_name, dump_json({{"executable", name},
                                              {"source_digest", built.source_digest},
                                              {"outputs", outputs},
                                              {"compilers", tree_for(recipe).signature},
                                              {"inputs", inputs}}));
}

std::uintmax_t remove_builds_of(const fs::path& source, const Workdir& workdir) {
  std::vector<fs::path> folders{workdir.area(Area::programs), workdir.area(Area::references),
                                workdir.area(Area::logs)};
  for (const auto& tree : fs::directory_iterator(workdir.area(Area::builds))) {
    if (tree.is_directory()) folders.push_back(tree.path() / "out" / "CMakeFiles");
  }
  std::uintmax_t bytes = 0;
  for (const fs::path& folder : folders) {
    for (const fs::path& entry : entries_of(folder)) {
      if (entry.filename().string().starts_with(file_name_for(source)))
        bytes += remove_counting(entry);
    }
  }
  return bytes;
}

}  // namespace paceline

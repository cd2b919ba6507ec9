#include "toolchains/tree_objects.hpp"

#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "suite/installation.hpp"
#include "toolchains/ninja.hpp"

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

}  // namespace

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

Inputs TreeObjects::inputs_of(const ProgramTargets& program) {
  Strings files = linked_files(out_ / (program.executable + ".d"));
  for (const fs::path& file : files_ending_in(installed_folder("harness"), ".cmake"))
    files.push_back(file);
  Inputs inputs = digests_.record(files, started_);
  for (const std::string& target : program.objects)
    inputs.insert(inputs_[target].begin(), inputs_[target].end());
  return inputs;
}

}  // namespace paceline

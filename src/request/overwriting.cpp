#include "request/overwriting.hpp"

#include <mutex>
#include <ranges>
#include <set>

#include "model/error.hpp"
#include "process/file_use.hpp"

namespace paceline {
namespace {

std::vector<fs::path>& existing_outputs() {
  static std::vector<fs::path> files;
  return files;
}

std::set<fs::path>& outputs_that_were_read() {
  static std::set<fs::path> files;
  return files;
}

// A project's programs run in a copy of its tree, and read the copies of its files.
std::vector<fs::path> copies_of(const fs::path& file, const std::set<fs::path>& directories) {
  std::vector<fs::path> copies;
  std::error_code missing;
  const std::uintmax_t size = fs::file_size(file, missing);
  for (const fs::path& directory : directories) {
    for (fs::path top = directory; top.has_relative_path(); top = top.parent_path()) {
      for (fs::path root = file.parent_path(); root.has_relative_path();
           root = root.parent_path()) {
        const fs::path copy = top / file.lexically_relative(root);
        if (fs::file_size(copy, missing) == size && !missing) copies.push_back(copy);
      }
    }
  }
  return copies;
}

class ReadOutputs {
 public:
  explicit ReadOutputs(const Plan& plan) {
    std::set<fs::path> directories;
    for (const Program& program : plan.programs) directories.insert(program.command.directory);
    for (const fs::path& output : existing_outputs()) {
      outputs_[output] = output;
      for (const fs::path& copy : copies_of(output.lexically_normal(), directories))
        outputs_[copy] = output;
    }
    const auto files = std::views::keys(outputs_);
    uses_.begin({files.begin(), files.end()});
  }
  ReadOutputs(const ReadOutputs&) = delete;
  ReadOutputs& operator=(const ReadOutputs&) = delete;
  // Also after an interruption, when the finished cases are still written.
  ~ReadOutputs() {
    static std::mutex of_machines;
    const std::lock_guard lock(of_machines);
    for (const auto& [file, use] : uses_.first_uses()) {
      if (use == Use::read) outputs_that_were_read().insert(outputs_[file]);
    }
  }

 private:
  std::map<fs::path, fs::path> outputs_;  // by themselves and their copies
  FileUseWatch uses_;
};

}  // namespace

void announce_output(const fs::path& file) {
  std::error_code unusable;
  if (fs::is_regular_file(file, unusable)) existing_outputs().push_back(fs::absolute(file));
}

void protect_input(const fs::path& file) {
  for (const fs::path& output : existing_outputs()) {
    std::error_code unusable;
    if (!fs::equivalent(file, output, unusable)) continue;
    throw UserError("-o {} would replace {}, which this command reads; choose another name",
                    output.lexically_proximate(fs::current_path()).string(),
                    file.lexically_normal().string());
  }
}

bool has_protected_outputs() {
  return !existing_outputs().empty();
}

void protect_result_in_folder(const fs::path& file) {
  constexpr std::string_view history = R"({"format": "paceline-history")";
  if (!existing_outputs().empty() && start_if_readable(file, history.size()) != history)
    protect_input(file);
}

void measure_and_note_inputs(const Plan& plan, const EventSink& events, Host& host) {
  std::optional<ReadOutputs> reads;
  if (!existing_outputs().empty()) reads.emplace(plan);
  host.measure(plan, events);
}

void protect_noted_input(const fs::path& output) {
  if (!outputs_that_were_read().contains(fs::absolute(output))) return;
  throw UserError(
      "-o {} would replace a file that was read while the benchmarks ran, so it was left alone; "
      "`paceline show -o FILE` writes the stored results",
      output.string());
}

}  // namespace paceline

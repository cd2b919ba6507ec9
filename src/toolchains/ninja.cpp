#include "toolchains/ninja.hpp"

#include "core/host.hpp"
#include "model/error.hpp"
#include "process/child.hpp"

namespace paceline {
namespace {

constexpr std::string_view step_mark = "[step ";

// "Building CXX object CMakeFiles/TARGET.dir/FILE.o", or "Linking CXX executable TARGET".
std::string target_of_step(const std::string& line) {
  const Strings parts = split(line.substr(line.rfind(' ') + 1), '/');
  return parts.size() > 2 ? fs::path(parts[1]).stem().string() : parts.back();
}

// Follows Ninja's output: a status line for each step that has ended, and then what it printed. For
// a failed one, "FAILED: output" and the command come first.
class NinjaReader {
 public:
  explicit NinjaReader(std::set<std::string> heard) : heard_(std::move(heard)) {}

  void read(const std::string& line) {
    log_.append(line + "\n");
    if (line.starts_with(step_mark)) {
      failure_ = nullptr;
      const std::string target = target_of_step(line);
      step_ = heard_.contains(target) ? &printed_[target] : nullptr;
      const Strings counts = split(line.substr(step_mark.size()), '/');
      done = std::strtoul(counts.front().c_str(), nullptr, 10);
      total = std::strtoul(counts.at(1).c_str(), nullptr, 10);
    } else if (line.starts_with("FAILED: ")) {
      failure_ = &failures_[line];
      at_command_ = true;
      step_ = nullptr;
    } else if (step_ != nullptr) {
      if (!line.starts_with("ninja: ")) *step_ += line + "\n";
    } else if (failure_ != nullptr && !std::exchange(at_command_, false) &&
               failure_->size() < OutputLog::kept_bytes) {
      *failure_ += line + "\n";
    }
  }

  TreeOutput output() const { return {log_.text(), failures_, printed_}; }

  std::size_t done = 0;
  std::size_t total = 0;

 private:
  std::set<std::string> heard_;
  OutputLog log_;
  std::map<std::string, std::string> printed_;
  std::string* step_ = nullptr;
  std::map<std::string, std::string> failures_;
  std::string* failure_ = nullptr;
  bool at_command_ = false;
};

}  // namespace

TreeOutput build_tree(const fs::path& tree, const Settings& environment, const OnBuildStep& on_step,
                      const std::set<std::string>& heard) {
  for (const char* tool : {"cmake", "ninja"}) {
    if (find_program(tool)) continue;
    throw UserError("there is no {}, which builds benchmarks; install cmake and ninja-build", tool);
  }
  on_step(0, 0);
  const fs::path out = tree / "out";
  const Finished configured =
      run_tool({{"cmake", "-G", "Ninja", "-S", tree, "-B", out}, environment});
  if (!configured.exit.ok()) {
    fs::remove(out / "CMakeCache.txt");
    return {configured.output + configured.errors};
  }

  Command ninja{{"ninja", "-k0", fmt::format("-j{}", host::usable_threads())}, environment, out};
  ninja.environment["NINJA_STATUS"] = fmt::format("{}%f/%t] ", step_mark);
  Child child(ninja, Link::all_output, SIGTERM);  // its compilers have process groups of their own
  NinjaReader reader(heard);
  for (;;) {
    if (const auto line = child.read_line(after_seconds(0.5))) {
      reader.read(*line);
    } else if (child.has_ended()) {
      return reader.output();
    }
    on_step(reader.done, reader.total);
  }
}

// "CMakeFiles/TARGET.dir/file.o: #deps ..." is followed by an indented line for each file.
std::map<std::string, Strings> compiled_files(const fs::path& out) {
  constexpr std::string_view prefix = "CMakeFiles/";
  std::map<std::string, Strings> files;
  Strings* current = nullptr;
  for (const std::string& line :
       split(run_tool({.argv = {"ninja", "-t", "deps"}, .directory = out}).output, '\n')) {
    if (line.starts_with(prefix)) {
      current = &files[line.substr(prefix.size(), line.find(".dir/") - prefix.size())];
    } else if (current != nullptr && line.starts_with("    ")) {
      current->push_back(out / line.substr(4));
    }
  }
  return files;
}

// Each input has a rule of its own, "FILE:". The tree's own objects have relative paths.
Strings linked_files(const fs::path& dependency_file) {
  Strings files;
  if (!fs::exists(dependency_file)) return files;
  for (const std::string& line : split(read_file(dependency_file), '\n')) {
    if (!line.starts_with('/') || !line.ends_with(':')) continue;
    std::string file = line.substr(0, line.size() - 1);
    if (!fs::exists(file)) std::erase(file, '\\');  // lld escapes blanks
    files.push_back(file);
  }
  return files;
}

}  // namespace paceline

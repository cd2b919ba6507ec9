// Follows the code that a program finds by itself: behind `make` or `flock`, in an import, or with
// `dlopen`. It is learnt from the files that are used during the program's first slice.
#pragma once

#include <functional>
#include <optional>

#include "dependencies/code_files.hpp"
#include "dependencies/program_files.hpp"
#include "process/file_use.hpp"
#include "protocol/plan.hpp"

namespace paceline {

// Programs are known by their place in the order of `add`.
class UsedCode {
 public:
  // The files as they are now are the ones to measure. `named` are those that its command shows.
  void add(const Program& program, const std::vector<ProgramFile>& named);

  // Before a session opens its case.
  void expect_use(std::size_t program);

  void begin_slice(std::size_t program);

  // Call this after each slice. Returns a file that the program uses and that has changed, if there
  // is one. Linux does not tell who changed a file, so `call_again` runs the program to find out.
  std::optional<fs::path> changed_code(std::size_t program,
                                       const std::function<void()>& call_again);

  // For `event::UsedCode`: the files learnt since this was last called.
  Settings take_unreported() { return std::exchange(unreported_, {}); }

 private:
  struct File {
    std::string state;
    std::optional<std::size_t> writer;  // a program that has built it
    bool is_output = false;             // programs write it again and again
    bool is_reported = false;
  };

  struct Dependency {
    fs::path evidence;            // reading this proves use of the file; empty if use is certain
    bool is_being_built = false;  // it has been written in each slice, in the first before any read
    std::string content;          // after the program's first slice
    std::string state;            // at the start or the end of its latest one
    bool has_changed_between = false;  // that slice and the one before
  };

  struct Watched {
    Command command;
    bool is_command = false;  // each call is a new process
    std::vector<CodeTree*> trees;
    std::set<fs::path> named;
    std::map<fs::path, Dependency> dependencies;
    int slices = 0;
  };

  FileUseWatch& uses();
  void learn(std::size_t index);
  void learn_modules(Watched& program, const fs::path& file, Use use);
  static bool is_anothers_build(const fs::path& path, Dependency& dependency, bool is_first_slice);
  bool is_in_doubt(std::size_t index, const fs::path& path, Dependency& dependency);
  std::optional<fs::path> settle(Watched& program, const std::vector<fs::path>& doubts,
                                 const std::function<void()>& call_again);

  std::map<fs::path, CodeTree> trees_;
  std::map<fs::path, File> files_;
  std::vector<Watched> programs_;
  std::optional<FileUseWatch> uses_;  // made when it is needed, for it is slow to end
  Settings unreported_;
};

}  // namespace paceline

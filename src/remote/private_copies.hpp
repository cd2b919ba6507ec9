// Copies of the benchmark programs and shared libraries that a user built, which the user may
// build again while they are measured.
#pragma once

#include <set>

#include "dependencies/program_files.hpp"
#include "process/private_folder.hpp"

namespace paceline {

class PrivateCopies {
 public:
  // Points the plan's native and Google Benchmark programs at copies, which last as long as this.
  // Any other command may depend on where it lies, and so stays there.
  explicit PrivateCopies(Plan& plan);
  PrivateCopies(const PrivateCopies&) = delete;
  PrivateCopies& operator=(const PrivateCopies&) = delete;
  ~PrivateCopies();

  // A line of JSON, with the originals' paths in place of the copies'.
  std::string with_original_paths(const std::string& json) const;

 private:
  bool needs_copy(const fs::path& file) const;
  fs::path place_of(const fs::path& file);
  void copy(const fs::path& file);
  void link_neighbours(const fs::path& file);
  Command with_copies(const Command& command, bool is_named_by_content);

  fs::path parent_;
  std::optional<PrivateFolder> folder_;
  std::set<fs::path> copied_;
  std::set<fs::path> linked_folders_;
};

}  // namespace paceline

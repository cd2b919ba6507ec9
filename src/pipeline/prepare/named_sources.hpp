// A command measures the code that was there when it was given, however long it waits and builds.
// Revisions are pinned to their commits. A change to files that are built in place is refused.
#pragma once

#include "model/error.hpp"
#include "request/context.hpp"
#include "request/job.hpp"

namespace paceline {

class NamedSources {
 public:
  // Pins the request's revisions, and notes the content of its source files.
  NamedSources(const Request& request, Context& context);

  // Once they are built. Throws UserError.
  void require_unchanged() const;

 private:
  Settings contents_;
  Settings states_;                // of the same files, which move when one is written
  std::vector<fs::path> indexes_;  // of their git repositories
  std::string state_of_indexes_;
};

// For jobs that start later: writes the commits, sources and programs of the job into `folder`.
void save_named_sources(const Job& job, const fs::path& folder, Context& context);

// In such a job. Returns a digest of it all, or throws UserError if a file has changed.
std::string adopt_named_sources(const fs::path& folder);

// Also there, before any build: the user's programs and scripts that have changed, named or not.
std::set<fs::path> code_changed_since_saving(const fs::path& folder, const fs::path& workdir);

UserError changed_in_queue(const std::string& file);

}  // namespace paceline

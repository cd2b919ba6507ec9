// The folder that holds sources, builds, logs and the result store.
#pragma once

#include <functional>
#include <string>

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline {

// Everything in an area can be made again. Each is a folder with a marker file in it, since the
// workdir may be a folder of the user's, and paceline deletes nothing that it did not make.
enum class Area { builds, programs, projects, sources, references, logs };

class Workdir {
 public:
  // `chosen`, else $PACELINE_WORKDIR, else ./.paceline.
  static fs::path locate(const std::string& chosen);

  static fs::path store_file_in(const fs::path& root) { return root / "results.sqlite"; }
  // Holds a manifest for each added suite. Those cannot be made again, so it is not an Area.
  static fs::path added_suites_in(const fs::path& root) { return root / "added-suites"; }
  // A folder for each job array that has not been collected. It is not an Area either.
  static fs::path slurm_jobs_in(const fs::path& root) { return root / "slurm-jobs"; }

  // Makes the folder, and keeps other commands from emptying it while this object lives.
  explicit Workdir(const fs::path& root);

  const fs::path& root() const { return root_; }
  fs::path store_file() const { return store_file_in(root_); }
  fs::path area(Area which) const;

  // Waits until no other command uses the workdir, and keeps them out from then on.
  void take_for_cleaning(const std::function<void()>& on_wait);

  // Returns the bytes that it freed. Logs stay while a job array has not been collected.
  std::uintmax_t remove_areas() const;

 private:
  fs::path root_;
  std::optional<FileLock> use_;
};

// Removes a file or a folder, and returns the bytes that it held.
std::uintmax_t remove_counting(const fs::path& path);

}  // namespace paceline

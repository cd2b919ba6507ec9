// Tells whether the files that went into a build are still the same.
#pragma once

#include <chrono>
#include <unordered_map>
#include <vector>

#include "model/run.hpp"
#include "process/files.hpp"

namespace paceline {

// Changes whenever one of the files is written or replaced. For files too large to read each time.
std::string stat_signature(const std::vector<fs::path>& files);

// Paths, each with a digest of its content at the time of a build. Content counts, not dates: a
// touched file is unchanged, and an older one moved into its place is not.
using Inputs = Settings;

// Reads each file once.
class FileDigests {
 public:
  const std::string& of(const std::string& file);
  bool are_current(const Inputs& inputs);

  // A file that was written after `build_started` is recorded as unknown.
  Inputs record(const std::vector<std::string>& files,
                std::chrono::system_clock::time_point build_started);

 private:
  std::unordered_map<std::string, std::string> digests_;
};

}  // namespace paceline

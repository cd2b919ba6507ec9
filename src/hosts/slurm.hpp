// A job array, through the user's own sbatch, squeue and scancel.
#pragma once

#include <map>
#include <optional>

#include "hosts/venue.hpp"
#include "process/files.hpp"

namespace paceline {

// Slurm's default MaxArraySize is 1001.
inline constexpr int most_array_jobs = 1000;

struct JobState {
  enum class Kind { waiting, running, stuck, ended };

  Kind kind = Kind::ended;
  std::string text;  // Slurm's own words: "PENDING (JobHeldUser)"
};

// Job K runs `script`, and its output goes to `folder`/K.out. Returns the array's id. Throws
// UserError with Slurm's reason.
std::string submit_array(const fs::path& script, const fs::path& folder, int jobs,
                         const Address& address, const Venue& venue);

// By index. Jobs that Slurm has forgotten are missing. Nothing, if Slurm does not answer.
std::optional<std::map<int, JobState>> array_states(const std::string& id);

// ID, or ID_INDEX for one job. It works after Ctrl-C too.
void cancel_jobs(const std::string& id);

}  // namespace paceline

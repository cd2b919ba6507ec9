// A job array, through the user's own sbatch, squeue and scancel.
#pragma once

#include <map>
#include <optional>

#include "process/files.hpp"
#include "remote/address.hpp"

namespace paceline {

// Slurm's default MaxArraySize is 1001.
inline constexpr int most_array_jobs = 1000;

struct JobState {
  enum class Kind { waiting, running, stuck, ended };

  Kind kind = Kind::ended;
  std::string text;  // Slurm's own words: "PENDING (JobHeldUser)"
};

struct JobArray {
  std::string id;
  std::string cluster;  // empty for the login node's own

  // ID or ID;CLUSTER, as `sbatch --parsable` prints it.
  static JobArray parse(const std::string& text);
  std::string text() const;
};

// Job K runs `script`, and its output goes to `folder`/K.out. Throws UserError with Slurm's reason.
JobArray submit_array(const fs::path& script, const fs::path& folder, int jobs,
                      const Address& address, const RemoteOptions& options);

// By index. Jobs that Slurm has forgotten are missing. Nothing, if Slurm does not answer.
std::optional<std::map<int, JobState>> array_states(const JobArray& array);

// All of them, or the one with that index. It works after Ctrl-C too.
void cancel_jobs(const JobArray& array, std::optional<int> index = std::nullopt);

}  // namespace paceline

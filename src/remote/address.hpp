// --on and the options that go with it.
#pragma once

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline {

// As the user typed them.
struct RemoteOptions {
  Strings on;  // empty: here
  Strings ssh_options;
  std::string ssh_config;
  Strings slurm_options;
  int slurm_jobs = 0;  // 0: by the number of cases
  std::string setup;
  std::string remote_folder;
  std::string toolchain_file;
  bool builds_here = false;
  fs::path folder;  // that relative paths start from; empty for the current one
};

struct Address {
  enum class Kind { local, ssh, adb, slurm };

  Kind kind = Kind::local;
  std::string place;  // [USER@]HOST[:PORT], a serial or a partition; the last two may be empty
  std::string label;  // the machine's name in results
};

// At least one. Throws UserError for a bad address, or for an option that none of them takes.
std::vector<Address> addresses_of(const RemoteOptions& options);

}  // namespace paceline

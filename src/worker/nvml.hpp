// What NVIDIA's management library (NVML) knows of the processes and the work on its GPUs.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <set>
#include <vector>

namespace paceline {

using Gpus = std::set<unsigned>;  // as NVML numbers them

// Keep one only briefly: it holds the driver ready, which shortens a program's start. What the
// driver cannot tell is empty.
class Nvml {
 public:
  static bool is_installed();

  Nvml();
  Nvml(const Nvml&) = delete;
  Nvml& operator=(const Nvml&) = delete;
  ~Nvml();

  unsigned gpu_count() const;

  // In a container, the ids may be the host's, and other containers' processes may be missing.
  std::vector<pid_t> processes(unsigned gpu) const;
  std::vector<pid_t> mps_clients(unsigned gpu) const;

  std::optional<unsigned long long> used_bytes(unsigned gpu) const;

  // The driver measures in periods of 1/6 s to 1 s. For each that began after `start` and has
  // ended, this is the share of it in which some kernel ran.
  std::optional<std::vector<double>> busy_shares(unsigned gpu,
                                                 std::chrono::system_clock::time_point start) const;

 private:
  void* handle(unsigned gpu) const;
  std::vector<pid_t> listed_by(const char* function, unsigned gpu) const;

  bool is_ready_;
};

}  // namespace paceline

// Finds out which of NVIDIA's GPUs the programs that this process has started are using.
#include <fmt/format.h>
#include <sys/types.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>
#include <set>
#include <vector>

#include "model/text.hpp"
#include "process/spawn.hpp"
#include "worker/gpu_watch.hpp"

namespace paceline {
namespace {

// The processes that this one has started, directly or not.
std::set<pid_t> descendants() {
  std::set<pid_t> found;
  for (std::vector<pid_t> parents{getpid()}; !parents.empty();) {
    std::error_code gone;
    std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", parents.back()), gone);
    parents.pop_back();
    for (; thread != end(thread); thread.increment(gone)) {
      std::ifstream children(thread->path() / "children");
      for (pid_t child = 0; children >> child;) {
        if (found.insert(child).second) parents.push_back(child);
      }
    }
  }
  return found;
}

// A program holds a GPU for at least 0.1 s or so, since it takes that long to get and leave one.
constexpr double shortest_poll_seconds = 0.01;
constexpr double longest_poll_seconds = 0.08;

// Asking NVML wakes the GPUs, which a program for the CPU should not pay for.
bool has_loaded_the_driver(const std::set<pid_t>& processes) {
  for (const pid_t process : processes) {
    std::ifstream maps(fmt::format("/proc/{}/maps", process));
    for (std::string line; std::getline(maps, line);) {
      if (has_text(line, "/libcuda.so") || has_text(line, "/libnvidia-")) return true;
    }
  }
  return false;
}

// In a container, NVML may give the host's ids. Such a process may be one of ours.
bool is_of_another_namespace(pid_t process) {
  return process <= 0 || getpgid(process) < 0;
}

class GpuUsers {
 public:
  void poll() {
    const std::set<pid_t> ours = descendants();
    if (!has_loaded_the_driver(ours)) return;
    if (!nvml_) nvml_.emplace();
    for (unsigned gpu = 0; gpu < nvml_->gpu_count(); ++gpu) {
      for (const pid_t process : nvml_->processes(gpu)) {
        if (ours.contains(process)) {
          used_.insert(gpu);
        } else {
          (is_of_another_namespace(process) ? unknown_ : foreign_)[gpu].insert(process);
        }
      }
    }
  }

  GpuUse after_the_programs() {
    if (used_.empty()) claim_ended_processes();
    const auto was_shared = [&](unsigned gpu) {
      return !foreign_[gpu].empty() || !unknown_[gpu].empty();
    };
    return {used_, std::ranges::any_of(used_, was_shared)};
  }

 private:
  // An unknown process is taken for ours if it has ended with the programs.
  void claim_ended_processes() {
    for (auto& [gpu, unknown] : unknown_) {
      const std::vector<pid_t> left = nvml_->processes(gpu);
      const auto has_ended = [&](pid_t process) { return std::ranges::count(left, process) == 0; };
      if (std::erase_if(unknown, has_ended) > 0) used_.insert(gpu);
    }
  }

  std::optional<Nvml> nvml_;
  Gpus used_;
  std::map<unsigned, std::set<pid_t>> foreign_;  // by GPU, like the next
  std::map<unsigned, std::set<pid_t>> unknown_;
};

}  // namespace

GpuUse gpu_use_during(const std::function<void()>& calls) {
  GpuUsers users;
  {
    std::future<void> polling;
    std::promise<void> under_way;  // its end, also by an exception, ends the polling
    polling = std::async(std::launch::async, [&users, end = under_way.get_future()] {
      const Clock::time_point start = Clock::now();
      const auto pause = [&] {
        return std::chrono::duration<double>(
            std::clamp(seconds_since(start) / 10, shortest_poll_seconds, longest_poll_seconds));
      };
      while (end.wait_for(pause()) == std::future_status::timeout) users.poll();
    });
    calls();
  }
  return users.after_the_programs();
}

Gpus gpus_used_under_mps() {
  const std::set<pid_t> ours = descendants();
  if (!has_loaded_the_driver(ours)) return {};
  const auto may_be_ours = [&](pid_t process) {
    return ours.contains(process) || is_of_another_namespace(process);
  };
  const Nvml nvml;
  Gpus used;
  for (unsigned gpu = 0; gpu < nvml.gpu_count(); ++gpu) {
    if (std::ranges::any_of(nvml.mps_clients(gpu), may_be_ours)) used.insert(gpu);
  }
  return used;
}

}  // namespace paceline

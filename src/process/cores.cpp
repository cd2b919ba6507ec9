#include "process/cores.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <cmath>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace paceline {

CoreUse CoreUse::since(const CoreUse& earlier) const {
  return {queued_seconds - earlier.queued_seconds, own_seconds - earlier.own_seconds,
          all_seconds - earlier.all_seconds, threads};
}

// The times show threads that have ended: merely starting one takes longer than this allows. They
// may lag behind a thread that still runs, which the count shows.
bool CoreUse::is_one_thread() const {
  return threads == 1 && own_seconds > 0 && std::abs(all_seconds - own_seconds) < 20e-6;
}

CoreUse core_use_of(pid_t process) {
  double running = 0;
  double queued = 0;
  std::ifstream(fmt::format("/proc/{}/schedstat", process)) >> running >> queued;
  std::error_code gone;
  const long threads = std::distance(
      std::filesystem::directory_iterator(fmt::format("/proc/{}/task", process), gone), {});
  clockid_t clock = 0;
  timespec all{};
  if (clock_getcpuclockid(process, &clock) != 0 || clock_gettime(clock, &all) != 0) return {};
  return {1e-9 * queued, 1e-9 * running,
          static_cast<double>(all.tv_sec) + 1e-9 * static_cast<double>(all.tv_nsec), threads};
}

void keep_to_one_core(bool keep) {
  static const cpu_set_t allowed = [] {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return cores;
  }();
  sched_setaffinity(0, sizeof allowed, &allowed);
  if (!keep) return;

  usleep(1);  // Linux wakes a thread on an idle core if there is one
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
}

}  // namespace paceline

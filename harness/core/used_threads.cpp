#include "core/used_threads.hpp"

#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <map>
#include <memory>
#include <sstream>
#include <string>

#include "core/clock.hpp"

namespace paceline::detail {
namespace {

constexpr double longest_wait_for_sleep_seconds = 0.5;
constexpr double least_thread_life_seconds = 2e-6;  // of CPU time, like the next two
constexpr double most_thread_exit_seconds = 1e-3;
constexpr double most_barrier_spin_seconds = 20e-3;

struct ThreadState {
  bool is_awake = false;
  bool is_ending = false;
  double seconds = 0;  // on a core
};

using ThreadStates = std::map<long, ThreadState>;  // by id

double cpu_clock_seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

// As pthread_getcpuclockid makes it. The times in /proc lag behind a thread that is running.
clockid_t cpu_clock_of(long thread) {
  return static_cast<clockid_t>(~thread * 8 + 6);
}

// From the fields `state` and `flags` of proc_pid_stat(5).
ThreadState thread_state(long thread) {
  constexpr unsigned long exiting_flag = 4;
  const double seconds = cpu_clock_seconds(cpu_clock_of(thread));
  std::string line;
  std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  char state = 'R';
  long skipped = 0;
  unsigned long flags = 0;
  fields >> state >> skipped >> skipped >> skipped >> skipped >> skipped >> flags;
  return {state == 'R', !fields || (flags & exiting_flag) != 0, seconds};
}

ThreadStates thread_states() {
  ThreadStates states;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir("/proc/self/task"), closedir);
  while (const dirent* entry = folder ? readdir(folder.get()) : nullptr) {
    if (const long id = std::atol(entry->d_name); id > 0) states[id] = thread_state(id);
  }
  return states;
}

bool is_another_thread_awake() {
  const long own = syscall(SYS_gettid);
  return std::ranges::any_of(
      thread_states(), [&](const auto& each) { return each.first != own && each.second.is_awake; });
}

}  // namespace

bool has_had_other_threads() {
  const double all = cpu_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
  return all > cpu_clock_seconds(CLOCK_THREAD_CPUTIME_ID) || thread_states().size() > 1;
}

void wait_until_other_threads_sleep() {
  const Stopwatch waiting;
  while (is_another_thread_awake() && waiting.seconds() < longest_wait_for_sleep_seconds)
    usleep(100);
}

UsedThreads count_used_threads(FunctionRef<> call, FunctionRef<> rest) {
  rest();
  wait_until_other_threads_sleep();
  // In this order, the threads' times just cover the process's, unless one has ended.
  const long own = syscall(SYS_gettid);
  ThreadStates before = thread_states();
  before[own].seconds = cpu_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
  const double start = cpu_clock_seconds(CLOCK_PROCESS_CPUTIME_ID);
  call();
  double unexplained = cpu_clock_seconds(CLOCK_PROCESS_CPUTIME_ID) - start;
  const double own_end = cpu_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
  ThreadStates after = thread_states();
  after[own].seconds = own_end;

  UsedThreads used;
  // For a smaller team, libgomp wakes all its threads, and those that are left over end.
  rest();
  const ThreadStates lasting = thread_states();
  std::erase_if(after, [&](const auto& each) {
    const auto& [id, state] = each;
    if (!before.contains(id)) return state.is_ending;  // the rest may have ended it
    return !lasting.contains(id) || lasting.at(id).is_ending;
  });
  for (const auto& [id, state] : before) {
    if (!after.contains(id)) unexplained -= most_thread_exit_seconds;
  }
  double busiest = 0;
  for (auto& [id, state] : after) {
    used.includes_new = used.includes_new || !before.contains(id);
    state.seconds -= before[id].seconds;
    unexplained -= state.seconds;
    busiest = std::max(busiest, state.seconds);
  }
  used.lacks_joined = unexplained > least_thread_life_seconds;

  // In a long call, a thread may wake for something else, as a logger does. One that never slept
  // may have had no core, so its time says nothing.
  const double least = std::max(busiest - most_barrier_spin_seconds, 0.0) / 100;
  for (const auto& [id, state] : after) {
    if (before[id].is_awake || state.seconds > least) ++used.count;
  }
  return used;
}

}  // namespace paceline::detail

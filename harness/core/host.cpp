#include "core/host.hpp"

#include <glob.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <limits>
#include <map>
#include <sstream>

namespace paceline::host {
namespace {

constexpr double no_limit = std::numeric_limits<double>::infinity();

// What follows `key` on the first line that starts with it; empty if there is none.
std::string value_in(const std::string& file, const std::string& key = "") {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.find_first_not_of(" \t:", key.size()), line.size()));
  }
  return "";
}

double limit_in(const std::string& file, const std::string& key = "") {
  const double limit = std::atof(value_in(file, key).c_str());  // "max" reads as 0
  return limit > 0 ? limit : no_limit;
}

std::string processor_folder(int processor) {
  return "/sys/devices/system/cpu/cpu" + std::to_string(processor);
}

// The process's own control group and those above it: each may set a limit.
std::vector<std::string> control_groups() {
  std::vector<std::string> folders{"/sys/fs/cgroup"};
  for (std::string path = value_in("/proc/self/cgroup", "0::"); path.size() > 1;) {
    folders.push_back("/sys/fs/cgroup" + path);
    path.resize(path.rfind('/'));
  }
  return folders;
}

std::vector<int> find_processors() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::map<std::string, int> seen_of_core;
  std::multimap<int, int> by_sibling_rank;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (!CPU_ISSET(processor, &allowed)) continue;
    const auto core = value_in(processor_folder(processor) + "/topology/thread_siblings_list");
    by_sibling_rank.emplace(seen_of_core[core]++, processor);
  }
  std::vector<int> ordered;
  ordered.reserve(by_sibling_rank.size());
  for (const auto& [rank, processor] : by_sibling_rank) ordered.push_back(processor);
  return ordered;
}

}  // namespace

std::string cpu_name() {
  std::string name = value_in("/proc/cpuinfo", "model name");
  if (!name.empty()) return name;
  utsname system{};
  uname(&system);
  return std::string(system.machine) + " CPU";
}

std::string name_with_threads(int threads) {
  return cpu_name() + ", " + std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

const std::vector<int>& processors() {
  static const std::vector<int> found = find_processors();
  return found;
}

int usable_threads() {
  auto threads = static_cast<double>(processors().size());
  for (const std::string& group : control_groups()) {
    double quota = 0;
    double period = 0;
    if (std::ifstream(group + "/cpu.max") >> quota >> period) {
      threads = std::min(threads, quota / period);
    }
  }
  return std::max(1, static_cast<int>(threads));
}

void run_on(const std::vector<int>& processors) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int processor : processors) CPU_SET(processor, &set);
  sched_setaffinity(0, sizeof set, &set);
}

long level_bytes(int level, int threads) {
  std::map<std::string, long> caches;  // by the processors that share each
  for (int thread = 0; thread < threads; ++thread) {
    const std::string folder = processor_folder(processors()[thread % processors().size()]);
    for (int index = 0; index <= 4; ++index) {
      const std::string cache = folder + "/cache/index" + std::to_string(index);
      if (value_in(cache + "/level") != std::to_string(level)) continue;
      if (value_in(cache + "/type") == "Instruction") continue;
      const long kibibytes = std::atol(value_in(cache + "/size").c_str());
      caches[value_in(cache + "/shared_cpu_list")] = kibibytes << 10;
    }
  }
  long total = 0;
  for (const auto& [sharers, bytes] : caches) total += bytes;
  return total;
}

long cache_bytes(int threads) {
  for (int level = 4; level >= 1; --level) {
    if (const long bytes = level_bytes(level, threads); bytes > 0) return bytes;
  }
  return 32L << 20;
}

double available_bytes() {
  double available = 1024 * limit_in("/proc/meminfo", "MemAvailable");
  for (const std::string& group : control_groups()) {
    const double used = std::atof(value_in(group + "/memory.stat", "anon ").c_str());
    available = std::min(available, limit_in(group + "/memory.max") - used);
  }
  return available;
}

double queued_seconds() {
  glob_t files{};
  glob("/proc/self/task/*/schedstat", GLOB_NOSORT, nullptr, &files);
  double nanoseconds = 0;
  for (std::size_t i = 0; i < files.gl_pathc; ++i) {
    double running = 0;
    double queued = 0;
    std::ifstream(files.gl_pathv[i]) >> running >> queued;
    nanoseconds += queued;
  }
  globfree(&files);
  return 1e-9 * nanoseconds;
}

// What is neither idle nor this process's. Linux measures idle time, but only samples busy time.
double others_seconds() {
  double idle_ticks = 0;
  std::ifstream stream("/proc/stat");
  for (std::string line; std::getline(stream, line) && line.starts_with("cpu");) {
    std::istringstream fields(line.substr(3));
    int processor = -1;
    if (fields.peek() != ' ') fields >> processor;
    if (std::ranges::count(processors(), processor) == 0) continue;
    std::array<double, 8> ticks{};
    for (double& each : ticks) fields >> each;
    const auto [user, nice, system, idle, iowait, irq, softirq, steal] = ticks;
    idle_ticks += idle + iowait + steal;
  }
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  return now.count() * static_cast<double>(processors().size()) -
         idle_ticks / static_cast<double>(sysconf(_SC_CLK_TCK)) -
         static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace paceline::host

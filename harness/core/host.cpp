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
  const double limit =
      std::atof(value_in(file, key).c_str());  // "max" reads as 0; version 1 has -1
  return limit > 0 ? limit : no_limit;
}

std::string processor_folder(int processor) {
  return "/sys/devices/system/cpu/cpu" + std::to_string(processor);
}

// The folders of the process's own control group and of those above it: each may set a limit.
// Version 1 has a tree for each controller. An empty name stands for version 2, which has one.
std::vector<std::string> control_groups(const std::string& root, const std::string& controller) {
  const std::string tree = root + "/sys/fs/cgroup/" + controller;
  std::vector<std::string> folders{tree};  // in a container, its own group is mounted there
  std::ifstream stream(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(stream, id, ':') &&
                                          std::getline(stream, controllers, ':') &&
                                          std::getline(stream, path);) {
    if (("," + controllers + ",").find("," + controller + ",") == std::string::npos) continue;
    for (; path.size() > 1; path.resize(path.rfind('/'))) folders.push_back(tree + path);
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

double control_group_processors(const std::string& root) {
  double least = no_limit;
  for (const std::string& group : control_groups(root, "")) {
    double quota = 0;
    double period = 0;
    if (std::ifstream(group + "/cpu.max") >> quota >> period)
      least = std::min(least, quota / period);
  }
  for (const std::string& group : control_groups(root, "cpu")) {
    const double quota = limit_in(group + "/cpu.cfs_quota_us");
    if (quota != no_limit) least = std::min(least, quota / limit_in(group + "/cpu.cfs_period_us"));
  }
  return least;
}

// Only anonymous memory counts as used, since the kernel frees cached files when it must.
double control_group_bytes(const std::string& root) {
  double least = no_limit;
  const auto obey = [&](const std::string& controller, const char* limit_file,
                        const char* used_key) {
    for (const std::string& group : control_groups(root, controller)) {
      const double used = std::atof(value_in(group + "/memory.stat", used_key).c_str());
      least = std::min(least, limit_in(group + limit_file) - used);
    }
  };
  obey("", "/memory.max", "anon ");
  obey("memory", "/memory.limit_in_bytes", "total_rss ");
  return least;
}

int usable_threads() {
  const auto threads = static_cast<double>(processors().size());
  return std::max(1, static_cast<int>(std::min(threads, control_group_processors())));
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
  return std::min(1024 * limit_in("/proc/meminfo", "MemAvailable"), control_group_bytes());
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

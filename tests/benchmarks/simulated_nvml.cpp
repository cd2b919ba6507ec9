#include "simulated_nvml.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

namespace {

enum Status {
  success = 0,
  uninitialized = 1,
  invalid_argument = 2,
  not_supported = 3,
  not_found = 6,
  insufficient_size = 7,
  version_mismatch = 25
};

constexpr double period_seconds = 0.2;
constexpr long kept_periods = 70;

struct Stay {
  unsigned process = 0;
  unsigned gpu = 0;
  double start = 0;
  double end = 0;
  double share = 0;
  bool is_under_mps = false;
};

struct Process {
  unsigned id;
  unsigned long long bytes;
  std::array<unsigned, 2> instances;
};

struct Memory {
  unsigned version;
  unsigned long long total, reserved, free, used;
};

struct Sample {
  unsigned long long microseconds;
  unsigned long long value;
};

std::array<unsigned, 2> gpus{0, 1};
int users = 0;

double now() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

const char* state_file() {
  const char* file = std::getenv("SIMULATED_WORK");
  return file == nullptr ? "/dev/null" : file;
}

std::vector<Stay> stays_on(unsigned gpu, double from, double to) {
  std::vector<Stay> stays;
  std::ifstream file(state_file());
  for (Stay s; file >> s.process >> s.gpu >> s.start >> s.end >> s.share >> s.is_under_mps;) {
    if (s.gpu == gpu && s.start <= to && s.end > from) stays.push_back(s);
  }
  return stays;
}

int refusal_of(const unsigned* gpu) {
  if (users == 0) return uninitialized;
  return gpu == nullptr ? invalid_argument : success;
}

template <typename Entry>
int hand_over(const std::vector<Entry>& entries, unsigned* count, Entry* room) {
  if (entries.size() > *count) return insufficient_size;
  *count = entries.size();
  std::ranges::copy(entries, room);
  return success;
}

int list(const unsigned* gpu, bool is_under_mps, unsigned* count, Process* room) {
  if (const int refusal = refusal_of(gpu)) return refusal;
  std::vector<Process> processes;
  for (const Stay& stay : stays_on(*gpu, now(), now())) {
    if (stay.is_under_mps == is_under_mps) processes.push_back({stay.process});
  }
  return hand_over(processes, count, room);
}

}  // namespace

bool simulate_stay(unsigned gpu, double seconds, double busy_share, bool is_under_mps) {
  const char* offset = std::getenv("SIMULATED_ID_OFFSET");
  const long id = getpid() + (offset == nullptr ? 0 : std::stol(offset));
  const double start = now();
  const bool is_shared = std::ranges::any_of(stays_on(gpu, start, start),
                                             [](const Stay& stay) { return stay.share > 0; });
  std::ofstream(state_file(), std::ios::app)
      << std::fixed << id << ' ' << gpu << ' ' << start << ' ' << start + seconds << ' '
      << busy_share << ' ' << is_under_mps << '\n';
  return is_shared;
}

// NOLINTBEGIN(readability-identifier-naming): the names are NVML's
extern "C" {

int nvmlInit_v2() {
  std::ofstream(std::string(state_file()) + ".asked", std::ios::app) << '.';
  ++users;
  return success;
}

int nvmlShutdown() {
  return users-- > 0 ? success : uninitialized;
}

int nvmlDeviceGetCount_v2(unsigned* count) {
  *count = gpus.size();
  return refusal_of(count);
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, unsigned** gpu) {
  if (index >= gpus.size()) return invalid_argument;
  *gpu = &gpus.at(index);
  return refusal_of(*gpu);
}

int nvmlDeviceGetComputeRunningProcesses_v3(const unsigned* gpu, unsigned* count, Process* room) {
  return list(gpu, false, count, room);
}

int nvmlDeviceGetMPSComputeRunningProcesses_v3(const unsigned* gpu, unsigned* count,
                                               Process* room) {
  return list(gpu, true, count, room);
}

int nvmlDeviceGetMemoryInfo_v2(const unsigned* gpu, Memory* memory) {
  if (const int refusal = refusal_of(gpu)) return refusal;
  if (memory->version != 0x02000028) return version_mismatch;
  memory->used = stays_on(*gpu, now(), now()).size() * (500ULL << 20);
  return success;
}

int nvmlDeviceGetSamples(const unsigned* gpu, int kind, unsigned long long since, int* value_type,
                         unsigned* count, Sample* room) {
  if (const int refusal = refusal_of(gpu)) return refusal;
  if (kind != 1) return invalid_argument;
  if (std::getenv("SIMULATED_MIG") != nullptr) return not_supported;
  std::vector<Sample> samples;
  const auto last = static_cast<long>(now() / period_seconds);
  for (long period = last - kept_periods; period <= last; ++period) {
    const double end = static_cast<double>(period) * period_seconds;
    const double start = end - period_seconds;
    if (end * 1e6 <= static_cast<double>(since)) continue;
    double busy = 0;
    for (const Stay& stay : stays_on(*gpu, start, end)) {
      busy += stay.share * (std::min(stay.end, end) - std::max(stay.start, start)) / period_seconds;
    }
    samples.push_back({static_cast<unsigned long long>(end * 1e6),
                       static_cast<unsigned long long>(std::lround(100 * std::min(busy, 1.0)))});
  }
  *value_type = 1;
  return samples.empty() ? not_found : hand_over(samples, count, room);
}
}
// NOLINTEND(readability-identifier-naming)

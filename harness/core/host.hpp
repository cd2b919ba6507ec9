// Facts about the processors and memory that this process may use. paceline-worker shares it.
#pragma once

#include <string>
#include <vector>

namespace paceline::host {

std::string cpu_name();
std::string name_with_threads(int threads);  // "NAME, 2 threads"

// The processors that the process was started with: one of each core first, then their siblings.
const std::vector<int>& processors();

// What the process's control groups, of version 1 or 2, still allow it; infinite without a limit.
// /proc and /sys are looked for under `root`.
double control_group_processors(const std::string& root = "");
double control_group_bytes(const std::string& root = "");

// The number of those processors, or the control group's quota where that is smaller.
int usable_threads();

// Restricts the calling thread, and what it starts from now on.
void run_on(const std::vector<int>& processors);

// The sum of the distinct last-level caches of the first `threads` processors.
long cache_bytes(int threads);

// The same for the data caches of one level. Zero if there are none, or Linux does not say.
long level_bytes(int level, int threads);

// What can be allocated without swapping or hitting the control group's limit.
double available_bytes();

// Reading the free memory takes longer than a small case's check, so 64 MB are assumed to fit.
inline bool has_room_for(double bytes) {
  return bytes < 64e6 || bytes < available_bytes();
}

// How long this process's threads have waited for a core so far, in all.
double queued_seconds();

// The time that other processes have had on its processors, in steps of 10 ms. Only the difference
// of two readings means anything.
double others_seconds();

}  // namespace paceline::host

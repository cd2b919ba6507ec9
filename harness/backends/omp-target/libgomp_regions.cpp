#include "libgomp_regions.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace paceline::backend {
namespace {

// The largest team takes all of a multiprocessor's registers, so it has as many warps as fit there.
// That holds for all of a program's kernels: the runtime calls them through a pointer, so each gets
// the registers of the one that needs the most.
long threads_of_largest_team() {
  long threads = 1;
#pragma omp target thread_limit(32) map(tofrom : threads)
#pragma omp parallel
  if (omp_get_thread_num() == 0) threads = omp_get_num_threads();
  return threads;
}

long default_threads() {
  long threads = 1;
#pragma omp target teams map(tofrom : threads)
#pragma omp parallel
  if (omp_get_team_num() == 0 && omp_get_thread_num() == 0)
    threads = long{omp_get_num_teams()} * omp_get_num_threads();
  return threads;
}

}  // namespace

#pragma omp declare target
alignas(16) unsigned char job_bytes[most_job_bytes];
#pragma omp end declare target

Workers& device_workers() {
  static Workers workers;
  return workers;
}

// libgomp's own estimate can be too high, and one worker too many doubles a launch's time: it
// starts only when the others have ended.
void count_workers(long multiprocessors, long most_teams_of_each) {
  constexpr long default_team = 8;
  Workers& workers = device_workers();
  if (multiprocessors == 0) {
    workers.most = default_threads();
  } else {
    const long warps = threads_of_largest_team();
    workers.most_alone = std::min(warps, most_teams_of_each) * multiprocessors;
    workers.most = std::max(workers.most_alone, (warps - warps % default_team) * multiprocessors);
  }
  workers.sums = omp_target_alloc(workers.most * sizeof(double), omp_get_default_device());
  if (workers.sums == nullptr) throw std::runtime_error("the device has no free memory");
}

void allocate_stacks() {
  if (device_workers().most_alone == 0) return;
#pragma omp target thread_limit(1)
#pragma omp teams
  {
  }
}

void send_job(const void* job, std::size_t bytes) {
  if (std::memcmp(job_bytes, job, bytes) == 0) return;
  std::memcpy(job_bytes, job, bytes);
#pragma omp target update to(job_bytes[0 : bytes])
}

}  // namespace paceline::backend

// Launches for g++. On an NVIDIA GPU, libgomp takes about a millisecond to start a combined
// construct, for two reasons, which these regions avoid:
//
// - It allocates device memory for a region's variables, and any allocation frees the warps'
//   stacks, of hundreds of megabytes. So the regions have no variables, and read `job_bytes`.
// - Each team calls the GPU's malloc for `parallel`, and for a `thread_limit` on `teams`, and those
//   calls wait for one another. So a team is one thread: a warp, with `simd` for its lanes.
#pragma once

#include <omp.h>

#include <cstddef>
#include <mutex>

#include "shares.hpp"

namespace paceline::backend {

inline constexpr std::size_t most_job_bytes = 4096;

#pragma omp declare target
alignas(16) extern unsigned char job_bytes[most_job_bytes];
#pragma omp end declare target

// A worker is an OpenMP thread.
struct Workers {
  long most = 0;         // that the device runs at once
  long most_alone = 0;   // likewise, if each is a team
  void* sums = nullptr;  // device memory for one total of each
  std::mutex turn;       // at `job_bytes` and `sums`
};

Workers& device_workers();

// The numbers are an NVIDIA GPU's, and zero for another device. Call it before any launch.
void count_workers(long multiprocessors, long most_teams_of_each);

// Has the runtime allocate the stacks now, and not in the next launch.
void allocate_stacks();

// Copies to the device's `job_bytes`, unless they are there already.
void send_job(const void* job, std::size_t bytes);

template <typename Points>
struct GridJob {
  [[gnu::always_inline]] void run(long /*worker*/, long first, long end) const {
    const Points own = points;
#pragma omp simd
    for (long at = first; at < end; ++at) own.run(at);
  }

  Shares shares;
  Points points;
};

template <typename Terms, typename Real>
struct SumJob {
  using Total = typename Terms::Total;
  static_assert(sizeof(Total) <= sizeof(double), "`Workers::sums` has a double for each worker");

  [[gnu::always_inline]] void run(long worker, long first, long end) const {
    const Terms own = terms;
    Total total = 0;
#pragma omp simd reduction(+ : total)
    for (long at = first; at < end; ++at) total += own.term(at);
    sums[worker] = total;
    if (shares.workers == 1) *result = Terms::narrowed(total);
  }

  [[gnu::always_inline]] void add_sums() const {
    constexpr long together = 8;  // loads that a lane has under way
    const Total* const parts = sums;
    const long count = shares.workers;
    Total total = 0;
#pragma omp simd reduction(+ : total)
    for (long lane = 0; lane < warp_lanes; ++lane) {
      for (long at = lane; at < count; at += together * warp_lanes) {
#pragma GCC unroll 8
        for (long step = 0; step < together; ++step) {
          const long place = at + step * warp_lanes;
          const Total part = parts[place < count ? place : 0];
          total += place < count ? part : Total{0};
        }
      }
    }
    *result = Terms::narrowed(total);
  }

  Shares shares;
  Total* sums;
  Real* result;
  Terms terms;
};

template <typename Job>
[[gnu::always_inline]] inline const Job& sent_job() {
  return *reinterpret_cast<const Job*>(job_bytes);
}

// Not inlined, so that the kernel is compiled once for all regions, and has the registers to
// itself.
template <typename Job>
[[gnu::noipa]] void work_on_share(long worker) {
  const Job& job = sent_job<Job>();
  const long first = worker * job.shares.each;
  const long end = first + job.shares.each;
  job.run(worker, first, end < job.shares.count ? end : job.shares.count);
}

// The runtime may start fewer threads than were asked for.
template <typename Job>
[[gnu::always_inline]] inline void work_on_job(long thread, long threads) {
  for (long worker = thread; worker < sent_job<Job>().shares.workers; worker += threads)
    work_on_share<Job>(worker);
}

// A number of teams that is no constant would be a variable of the region.
template <typename Job, int MostTeams>
void run_as_teams() {
#pragma omp target thread_limit(1)
#pragma omp teams num_teams(1 : MostTeams)
  work_on_job<Job>(omp_get_team_num(), omp_get_num_teams());
}

template <typename Job>
void run_as_threads() {
#pragma omp target teams
#pragma omp parallel
  {
    const long threads = omp_get_num_threads();
    work_on_job<Job>(omp_get_team_num() * threads + omp_get_thread_num(),
                     omp_get_num_teams() * threads);
  }
}

// An idle team costs time too. Some GPUs hold too few teams to be filled by them, and there a large
// launch is worth the calls of malloc.
template <typename Job>
void run_job(Job job) {
  static_assert(sizeof job <= most_job_bytes, "a kernel's arguments are too large");
  __builtin_clear_padding(&job);
  send_job(&job, sizeof job);
  const long workers = job.shares.workers;
  if (workers > device_workers().most_alone) {
    run_as_threads<Job>();
  } else if (workers <= 128) {
    run_as_teams<Job, 128>();
  } else if (workers <= 1024) {
    run_as_teams<Job, 1024>();
  } else {
    run_as_teams<Job, 1 << 20>();
  }
}

template <typename Points>
void offload(long count, Points points) {
  Workers& workers = device_workers();
  const std::scoped_lock lock(workers.turn);
  run_job(GridJob<Points>{shares_of(count, workers.most), points});
}

template <typename Job>
void add_sums_of_job() {
#pragma omp target thread_limit(1)
  sent_job<Job>().add_sums();
}

template <typename Terms, typename Real>
void offload_sum(long count, Terms terms, Real* result) {
  using Job = SumJob<Terms, Real>;
  Workers& workers = device_workers();
  const std::scoped_lock lock(workers.turn);
  const Shares shares = shares_of(count, workers.most);
  run_job(Job{shares, static_cast<typename Job::Total*>(workers.sums), result, terms});
  if (shares.workers > 1) add_sums_of_job<Job>();
}

}  // namespace paceline::backend

// Lets one CPU variant serve both `serial` and `omp`.
#pragma once

#include <paceline/variant.hpp>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace paceline::suites {

struct Member {
  long index = 0;
  long team_size = 1;
};

// Calls `work(member)` on each of the case's threads.
template <typename Work>
void on_team(Work work) {
#ifdef _OPENMP
  report_threads(threads());
#pragma omp parallel
  work(Member{omp_get_thread_num(), omp_get_num_threads()});
#else
  work(Member{});
#endif
}

// The same, and adds up what the calls return.
template <typename Work>
double sum_on_team(Work work) {
#ifdef _OPENMP
  report_threads(threads());
  double total = 0;
#pragma omp parallel reduction(+ : total)
  total += work(Member{omp_get_thread_num(), omp_get_num_threads()});
  return total;
#else
  return work(Member{});
#endif
}

}  // namespace paceline::suites

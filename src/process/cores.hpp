// How a process has used the cores, and which of them new processes get.
#pragma once

#include <sys/types.h>

namespace paceline {

struct CoreUse {
  double queued_seconds = 0;  // that the first thread was ready to run, but had no core
  double own_seconds = 0;     // that the first thread ran
  double all_seconds = 0;     // that all threads ran
  long threads = 0;           // now

  CoreUse since(const CoreUse& earlier) const;

  bool is_one_thread() const;
};

// The totals so far, for a process that is asleep or has ended. Zeros if Linux does not tell.
CoreUse core_use_of(pid_t process);

// Pins this thread, and the processes that it starts, to a core that is idle now. False undoes it.
void keep_to_one_core(bool keep);

}  // namespace paceline

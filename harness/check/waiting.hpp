// Whether calls wait for a core or a GPU that another process has. Calls that do take about
// equally long, whatever their work.
#pragma once

#include "core/clock.hpp"
#include "core/host.hpp"

namespace paceline::detail {

// Waking a thread takes microseconds, and waiting for another's time slice takes milliseconds.
bool is_much_waiting(double waited, double seconds);

// Tells waits that other processes cause from those of this process's threads for each other. The
// latter are part of the timed calls too.
class WaitingForCores {
 public:
  // Whether there has been much of it since this object was made.
  bool is_much() const;

 private:
  double queued_ = host::queued_seconds();
  double others_ = host::others_seconds();
  Stopwatch stopwatch_;
};

}  // namespace paceline::detail

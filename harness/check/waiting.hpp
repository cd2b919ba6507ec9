// Whether calls wait for a core or a GPU that another process has. Calls that do take about
// equally long, whatever their work.
#pragma once

#include "core/clock.hpp"
#include "core/host.hpp"

namespace paceline::detail {

// Waking a thread takes microseconds, and waiting for another's time slice takes milliseconds.
bool is_much_waiting(double waited, double seconds);

// Threads that wait for each other do so in the timed calls too. Other processes come and go.
class WaitingForCores {
 public:
  // Since this was made.
  bool is_much() const;

 private:
  double queued_ = host::queued_seconds();
  double others_ = host::others_seconds();
  Stopwatch stopwatch_;
};

}  // namespace paceline::detail

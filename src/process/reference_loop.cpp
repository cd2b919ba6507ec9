#include "process/reference_loop.hpp"

#include "process/spawn.hpp"

namespace paceline {

// Stored runs hold its time, so the work must stay as it is. Empty instructions wait for nothing
// but the core's issue slots, which its hardware threads share, and no compiler changes them.
double reference_loop_seconds() {
  static double seconds = 0;
  static Clock::time_point expiry;
  const Clock::time_point start = Clock::now();
  if (start < expiry) return seconds;
  for (int i = 0; i < 40'000; ++i) asm volatile(".rept 512\nnop\n.endr");
  seconds = seconds_since(start);
  expiry = after_seconds(0.02);
  return seconds;
}

}  // namespace paceline

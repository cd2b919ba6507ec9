#include "check/waiting.hpp"

#include <algorithm>

namespace paceline::detail {

bool is_much_waiting(double waited, double seconds) {
  return std::min(waited, seconds) > std::max(200e-6, seconds / 10);
}

bool WaitingForCores::is_much() const {
  constexpr double least_seconds_to_tell = 0.1;
  const double seconds = stopwatch_.seconds();
  return is_much_waiting(host::queued_seconds() - queued_, seconds) &&
         (seconds < least_seconds_to_tell ||
          is_much_waiting(host::others_seconds() - others_, seconds));
}

}  // namespace paceline::detail

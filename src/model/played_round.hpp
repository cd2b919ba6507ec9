// What one round of a paired comparison measured of one case.
#pragma once

#include <cstdint>

namespace paceline {

struct PlayedRound {
  double base = 0;  // the median of that side's samples
  double next = 0;
  double base_mean = 0;  // of a rate, the harmonic mean
  double next_mean = 0;
  std::int64_t calls = 1;  // timed calls, on the side that made fewer
  bool base_first = false;
  bool is_disturbed = false;  // waiting for a core explains the difference between the means
  double seconds = 0;         // the time that the round took

  static void list_fields(auto& field) {
    field.required("base", &PlayedRound::base);
    field.required("new", &PlayedRound::next);
    field.required("base_mean", &PlayedRound::base_mean);
    field.required("new_mean", &PlayedRound::next_mean);
    field.required("calls", &PlayedRound::calls);
    field.required("base_first", &PlayedRound::base_first);
    field.sparse("disturbed", &PlayedRound::is_disturbed);
    field.required("seconds", &PlayedRound::seconds);
  }
};

}  // namespace paceline

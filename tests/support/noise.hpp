// Simulated machines, for testing statistics and scheduling with no clock. Noise belongs to timed
// slices in the order of time, and knows nothing of which side a slice serves.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <ostream>
#include <random>

#include "stats/rounds.hpp"

namespace paceline {

// Draws that are the same with every standard library, which those of <random> are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  // Strictly between 0 and 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  bool chance(double probability) { return uniform() < probability; }

  // By the Box-Muller transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

 private:
  std::mt19937_64 engine_;
};

enum class Noise {
  gaussian,
  heavy_tailed,    // one slice in ten is held up, by a Pareto amount with no variance
  drifting,        // the machine slows steadily, and wanders
  two_state,       // a neighbour comes and goes, and costs 30% while it is there
  autocorrelated,  // AR(1), with 0.9 from slice to slice
  ties,            // the clock ticks in steps of twice the noise's size
  order_bias,      // whichever side runs first pays 5% more
};

inline constexpr std::array all_noises{Noise::gaussian,  Noise::heavy_tailed,   Noise::drifting,
                                       Noise::two_state, Noise::autocorrelated, Noise::ties,
                                       Noise::order_bias};

inline std::ostream& operator<<(std::ostream& out, Noise noise) {
  constexpr std::array names{"gaussian",       "heavy_tailed", "drifting",  "two_state",
                             "autocorrelated", "ties",         "order_bias"};
  return out << names.at(static_cast<std::size_t>(noise));
}

class NoisyMachine {
 public:
  // `size` is the relative standard deviation of the Gaussian part that every kind of noise has.
  NoisyMachine(Noise noise, std::uint64_t seed, double size = 0.01)
      : noise_(noise), size_(size), dice_(seed) {}

  // The time read for the next slice, whose true cost is `cost`; `first` is its place in its pair.
  // With ties, costs should be near 1.
  double time(double cost, bool first) {
    const double taken = cost * std::exp(size_ * dice_.normal() + disturbance(first));
    const double tick = 2 * size_;
    return noise_ == Noise::ties ? std::round(taken / tick) * tick : taken;
  }

  // One round in random order, in which the new side costs `ratio` times as much as the base.
  Observation round(double ratio) {
    const bool base_first = dice_.chance(0.5);
    const double first = time(base_first ? 1 : ratio, true);
    const double second = time(base_first ? ratio : 1, false);
    return {std::log(base_first ? second / first : first / second), base_first};
  }

  // As above, but the new side pays the ratio only in a share of the rounds.
  Observation uneven_round(double ratio, double share) {
    return round(dice_.chance(share) ? ratio : 1);
  }

 private:
  // As a log of the time.
  double disturbance(bool first) {
    switch (noise_) {
      case Noise::heavy_tailed:
        return dice_.chance(0.1) ? std::log1p(5 * size_ * (std::pow(dice_.uniform(), -0.7) - 1))
                                 : 0;
      case Noise::drifting:
        state_ += size_ * (0.2 + 0.5 * dice_.normal());
        return state_;
      case Noise::two_state:
        if (dice_.chance(0.05)) state_ = std::log(1.3) - state_;
        return state_;
      case Noise::autocorrelated:
        state_ = 0.9 * state_ + size_ * dice_.normal();
        return state_;
      case Noise::order_bias:
        return first ? std::log(1.05) : 0;
      default:
        return 0;
    }
  }

  Noise noise_;
  double size_;
  Dice dice_;
  double state_ = 0;
};

}  // namespace paceline

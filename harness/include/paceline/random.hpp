// Seeded random numbers that are the same on every machine and back end.
#pragma once

#include <cstdint>

namespace paceline {

// SplitMix64 (Steele, Lea and Flood, 2014). It also works with the distributions of <random>.
class Random {
 public:
  using result_type = std::uint64_t;

  explicit Random(std::uint64_t seed) : state_(seed) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return ~result_type{0}; }

  result_type operator()() {
    std::uint64_t mixed = state_ += step;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  void discard(std::uint64_t count) { state_ += count * step; }

  // In [low, high).
  double uniform(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>((*this)() >> 11);
  }

  // In [low, high].
  long integer(long low, long high) {
    return low + static_cast<long>((*this)() % (static_cast<std::uint64_t>(high - low) + 1));
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  std::uint64_t state_;
};

}  // namespace paceline

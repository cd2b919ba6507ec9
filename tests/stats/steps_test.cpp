#include "stats/steps.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "support/noise.hpp"

namespace paceline {
namespace {

using Nights = std::vector<double>;

Nights nights_of(const std::vector<std::pair<int, double>>& levels, Noise noise, int seed) {
  NoisyMachine machine(noise, seed);
  Nights nights;
  for (const auto& [count, cost] : levels) {
    for (int i = 0; i < count; ++i) nights.push_back(machine.time(cost, false));
  }
  return nights;
}

double squared_error(std::span<const double> values) {
  const double mean =
      std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
  double sum = 0;
  for (const double value : values) sum += (value - mean) * (value - mean);
  return sum;
}

double cost_of_cuts(std::span<const double> values, std::vector<std::size_t> cuts, double penalty) {
  double cost = penalty * static_cast<double>(cuts.size());
  cuts.push_back(values.size());
  for (std::size_t from = 0; const std::size_t to : cuts) {
    cost += squared_error(values.subspan(from, to - from));
    from = to;
  }
  return cost;
}

TEST(Segments, AreTheBestOfAllPartitions) {
  constexpr std::size_t length = 10;
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    Nights values(length);
    for (double& value : values) value = dice.normal() + (dice.chance(0.3) ? 3 : 0);
    double least = HUGE_VAL;
    for (unsigned chosen = 0; chosen < 1U << (length - 1); ++chosen) {
      std::vector<std::size_t> cuts;
      for (std::size_t at = 1; at < length; ++at) {
        if ((chosen >> (at - 1) & 1) != 0) cuts.push_back(at);
      }
      least = std::min(least, cost_of_cuts(values, cuts, 2));
    }
    EXPECT_NEAR(cost_of_cuts(values, optimal_cuts(values, 2), 2), least, 1e-9) << seed;
  }
}

TEST(RankTest, IsExactForGroupsApartAndSeesNothingInTies) {
  EXPECT_NEAR(rank_test(Nights{1, 2, 3}, Nights{4, 5, 6}), 2.0 / 20, 1e-9);
  EXPECT_EQ(rank_test(Nights{1, 1, 1}, Nights{1, 1, 1}), 1);
}

// With no margin to hide behind.
TEST(Steps, FalseAlarmsStayUnderTheStatedRate) {
  constexpr int lines = 2000;
  for (const Noise noise : {Noise::gaussian, Noise::heavy_tailed, Noise::ties}) {
    for (const int length : {12, 30, 100, 365}) {
      int alarms = 0;
      for (int seed = 0; seed < lines; ++seed)
        alarms += find_steps(nights_of({{length, 1}}, noise, seed), 0).empty() ? 0 : 1;
      std::cout << noise << ", " << length << " runs: " << alarms << " of " << lines << "\n";
      EXPECT_LE(alarms, step_false_alarm_rate * lines) << noise << " " << length;
    }
  }
}

TEST(Steps, OfFiveTimesTheNoiseAreFoundAndPlaced) {
  for (const Noise noise : {Noise::gaussian, Noise::heavy_tailed}) {
    int found = 0;
    int placed = 0;
    for (int seed = 0; seed < 500; ++seed) {
      const auto steps = find_steps(nights_of({{60, 1}, {40, 1.05}}, noise, seed), 0.02);
      found += steps.empty() ? 0 : 1;
      placed += steps.size() == 1 && steps[0].at == 60 ? 1 : 0;
    }
    std::cout << noise << ": " << found << " found and " << placed << " placed of 500\n";
    EXPECT_GE(found, 490) << noise;
    EXPECT_GE(placed, noise == Noise::gaussian ? 450 : 350) << noise;
  }
}

TEST(Steps, ASlowDownAndItsRepairAreTwo) {
  const auto steps = find_steps(nights_of({{40, 1}, {15, 1.2}, {40, 1}}, Noise::gaussian, 1), 0.02);
  ASSERT_EQ(steps.size(), 2);
  EXPECT_EQ(steps[0].at, 40);
  EXPECT_EQ(steps[1].at, 55);
  EXPECT_NEAR(steps[0].after / steps[0].before, 1.2, 0.02);
}

TEST(Steps, OneBadNightOrAChangeInsideTheMarginIsNone) {
  EXPECT_TRUE(find_steps(nights_of({{50, 1}, {1, 3}, {50, 1}}, Noise::gaussian, 1), 0.02).empty());
  EXPECT_TRUE(find_steps(nights_of({{50, 1}, {50, 1.05}}, Noise::gaussian, 1), 0.1).empty());
}

TEST(Steps, AreFoundInCountsWithoutNoiseOrLogarithm) {
  Nights counts(20, 0);
  EXPECT_TRUE(find_steps(counts, 0.02).empty());
  counts.resize(40, 7);
  ASSERT_EQ(find_steps(counts, 0.02).size(), 1);
  EXPECT_EQ(find_steps(counts, 0.02)[0].at, 20);
}

}  // namespace
}  // namespace paceline

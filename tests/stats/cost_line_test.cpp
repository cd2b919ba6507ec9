#include "stats/cost_line.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace paceline {
namespace {

// 5 µs and 10 GB/s, at sizes of 2^first to 2^last bytes. The knee is at 50,000.
std::vector<CostPoint> points_on_line(int first, int last) {
  std::vector<CostPoint> points;
  for (int power = first; power <= last; ++power) {
    points.push_back({std::exp2(power), 5e-6 + 1e-10 * std::exp2(power)});
  }
  return points;
}

TEST(CostLine, FindsBothCostsAndTheirKnee) {
  const CostLine line = fit_cost_line(points_on_line(6, 26)).value();
  EXPECT_NEAR(line.fixed.value(), 5e-6, 5e-8);
  EXPECT_NEAR(line.slope.value(), 1e-10, 1e-12);
  EXPECT_NEAR(line.knee().value(), 50'000, 500);
  EXPECT_LT(line.misfit, 0.01);
}

TEST(CostLine, StrayPointsDoNotMoveIt) {
  std::vector<CostPoint> points = points_on_line(6, 26);
  points[2].seconds = 1e-9;
  points[3].seconds = -1e-6;
  points[4].seconds = NAN;
  points.back().seconds *= 10;
  EXPECT_NEAR(fit_cost_line(points).value().knee().value(), 50'000, 2'500);
}

TEST(CostLine, GivesNoCostThatTheSizesDoNotShow) {
  const CostLine small = fit_cost_line(points_on_line(4, 10)).value();
  EXPECT_NEAR(small.fixed.value(), 5e-6, 5e-8);
  EXPECT_FALSE(small.slope);
  EXPECT_FALSE(small.knee());

  const CostLine large = fit_cost_line(points_on_line(22, 28)).value();
  EXPECT_NEAR(large.slope.value(), 1e-10, 1e-12);
  EXPECT_FALSE(large.fixed);
}

TEST(CostLine, SaysHowBadlyALineFits) {
  const std::vector<CostPoint> squares{{1, 1}, {10, 1e2}, {1e2, 1e4}, {1e3, 1e6}, {1e4, 1e8}};
  EXPECT_GT(fit_cost_line(squares).value().misfit, 1);
}

TEST(CostLine, NeedsThreeSizes) {
  EXPECT_FALSE(fit_cost_line(std::vector<CostPoint>{{1, 1}, {1, 1.1}, {9, 2}}));
}

}  // namespace
}  // namespace paceline

#include "output/figures/axes.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace paceline::test {
namespace {

TEST(LogAxis, HasTicksAlongItsWholeLength) {
  for (int start = 0; start < 20; ++start) {
    for (int width = 1; width < 120; ++width) {
      const double low = std::pow(10, start / 20.0);
      const FigureAxis axis = log_axis("cost", "", {low, low * std::pow(10, width / 20.0)});
      const double longest_gap = std::pow(axis.high / axis.low, 0.45);
      double before = axis.low;
      for (const Tick& tick : axis.ticks) {
        EXPECT_LT(tick.at / before, longest_gap) << axis.low << " to " << axis.high;
        before = tick.at;
      }
      EXPECT_LT(axis.high / before, longest_gap) << axis.low << " to " << axis.high;
    }
  }
}

}  // namespace
}  // namespace paceline::test

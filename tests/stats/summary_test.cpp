#include "stats/summary.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "model/result.hpp"

namespace paceline {
namespace {

using Samples = std::vector<double>;

TEST(Summary, MedianIsTheMiddleOrTheMeanOfTheTwoMiddles) {
  EXPECT_EQ(median(Samples{7}), 7);
  EXPECT_EQ(median(Samples{9, 1, 4}), 4);
  EXPECT_EQ(median(Samples{9, 1, 4, 2}), 3);
}

TEST(Summary, NoSamplesOrANanAmongThemGiveNoValue) {
  EXPECT_TRUE(std::isnan(median({})));
  EXPECT_TRUE(std::isnan(median(Samples{1, no_value, 3, 4})));
}

TEST(Summary, QuantilesInterpolate) {
  const Samples samples{40, 10, 30, 20};
  EXPECT_EQ(quantile(samples, 0), 10);
  EXPECT_EQ(quantile(samples, 0.25), 17.5);
  EXPECT_EQ(quantile(samples, 1), 40);
}

TEST(Summary, SpreadIsHalfTheInterquartileRangeOverTheMedian) {
  EXPECT_DOUBLE_EQ(relative_spread(Samples{1, 9, 10, 13, 500}), 0.2);
  EXPECT_TRUE(std::isnan(relative_spread(Samples{1, 2})));
  EXPECT_TRUE(std::isnan(relative_spread(Samples{0, 0, 1})));
}

TEST(Summary, ASteadyMedianNeedsTenSamples) {
  EXPECT_FALSE(median_is_steady(Samples(9, 1.0)));
  EXPECT_TRUE(median_is_steady(Samples(10, 1.0)));
  EXPECT_TRUE(median_is_steady(Samples(10, 0.0)));
}

// The 95% interval of ten samples runs from the second to the ninth.
TEST(Summary, TenSamplesAreSteadyWithOneOutlierOnEachSideButNotTwo) {
  EXPECT_TRUE(median_is_steady(Samples{0.5, 0.991, 1, 1, 1, 1, 1, 1, 1.009, 9}));
  EXPECT_FALSE(median_is_steady(Samples{0.5, 0.989, 1, 1, 1, 1, 1, 1, 1.009, 9}));
  EXPECT_FALSE(median_is_steady(Samples{0.5, 0.991, 1, 1, 1, 1, 1, 1, 1.011, 9}));
}

TEST(Summary, TheStandardDeviationIsThatOfASample) {
  EXPECT_DOUBLE_EQ(standard_deviation(std::vector{1.0, 3.0, 8.0}), std::sqrt(13));
  EXPECT_EQ(standard_deviation(std::vector{5.0}), 0);
}

}  // namespace
}  // namespace paceline

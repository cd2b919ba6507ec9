#include "analysis/compared.hpp"

namespace paceline::test {
namespace {

// 500 calls, of which `count` take 51 times as long, at this distance from each other.
Result with_slow_calls(std::size_t count, std::size_t distance) {
  std::vector<double> samples(500, 1);
  for (std::size_t i = 0; i < count; ++i) samples[i * distance] = 51;
  return sampled("a", samples);
}

TEST(StoredSlowCalls, RareSlowCallsThatDoubleTheMeanAreSlower) {
  const CaseVerdict found = compared(with_slow_calls(0, 1), with_slow_calls(10, 50), {});
  EXPECT_EQ(found.verdict, Verdict::slower);
  EXPECT_EQ(found.statistic, Statistic::mean);
  EXPECT_DOUBLE_EQ(found.ratio, 2);
  EXPECT_DOUBLE_EQ(found.next, 2);
  EXPECT_EQ(found.calls, 500);
}

TEST(StoredSlowCalls, SlowCallsThatMayBeChanceOrTheMachinesAreNeitherSlowerNorSame) {
  Result crowded = with_slow_calls(10, 50);
  crowded.doubts = {Doubt::of(Doubt::Code::crowded)};
  for (const Result& next : {with_slow_calls(10, 1), with_slow_calls(2, 200), crowded}) {
    const CaseVerdict found = compared(with_slow_calls(0, 1), next);
    EXPECT_EQ(found.verdict, Verdict::unresolved);
    EXPECT_THAT(found.note, HasSubstr("rare slow calls"));
  }
  EXPECT_EQ(compared(with_slow_calls(10, 50), with_slow_calls(10, 49)).verdict, Verdict::same);
}

}  // namespace
}  // namespace paceline::test

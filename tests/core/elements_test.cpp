#include "arrays/elements.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "arrays/draw.hpp"
#include "arrays/poison.hpp"
#include "arrays/words.hpp"
#include "tolerance/compare.hpp"

namespace paceline::detail {
namespace {

template <typename T>
Elements view_of(std::vector<T>& values) {
  return {element_type<T>(), values.data(), std::ssize(values)};
}

TEST(Elements, AreReadAndWrittenInTheirOwnType) {
  std::vector<std::int16_t> shorts{-3, 0};
  view_of(shorts).set(1, -7);
  EXPECT_EQ(view_of(shorts).at(0), -3);
  EXPECT_EQ(shorts[1], -7);
  std::vector<std::uint8_t> bytes{200};
  EXPECT_EQ(view_of(bytes).at(0), 200);
}

TEST(Elements, AreShownExactly) {
  std::vector<std::int64_t> longs{-9007199254740993};
  std::vector<std::uint64_t> unsigned_longs{~std::uint64_t{0}};
  std::vector<float> floats{0.5F, -std::nanf("")};
  EXPECT_EQ(view_of(longs).text_at(0), "-9007199254740993");
  EXPECT_EQ(view_of(unsigned_longs).text_at(0), "18446744073709551615");
  EXPECT_EQ(view_of(floats).text_at(0), "0.5");
  EXPECT_EQ(view_of(floats).text_at(1), "nan");
}

TEST(Elements, EpsilonIsTheStepAboveOne) {
  EXPECT_EQ(epsilon_of(element_type<float>()), 0x1p-23);
  EXPECT_EQ(epsilon_of(element_type<double>()), 0x1p-52);
  EXPECT_EQ(epsilon_of(element_type<int>()), 0);
}

TEST(Elements, NeighbouringValuesAreThoseOfTheType) {
  const ElementType& f32 = element_type<float>();
  for (const float value : {0.0F, 1.0F, -1.0F, 0.1F, 1e-40F, 0x1p-126F, -3e38F}) {
    EXPECT_EQ(round_up(f32, value), value);
    EXPECT_EQ(value_above(f32, value), std::nextafter(value, 3.4e38F));
    EXPECT_EQ(value_below(f32, value), std::nextafter(value, -3.4e38F));
  }
  EXPECT_EQ(round_up(f32, 1 + 1e-9), 1 + 0x1p-23);
  EXPECT_EQ(value_below(element_type<double>(), 1), 1 - 0x1p-53);
}

TEST(Elements, ZerosDenormalsInfinitiesAndNansAreAbnormal) {
  std::vector<float> floats{1, 0, 1e-40F, std::numeric_limits<float>::infinity(), std::nanf("")};
  std::vector<int> integers{0};
  EXPECT_EQ(count_abnormal(view_of(floats)), 4);
  EXPECT_EQ(count_abnormal(view_of(integers)), 0);
}

TEST(Elements, NanNeverMatchesAndAnInfinityOnlyItself) {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  std::vector<float> got{1.05F, infinity, std::nanf(""), infinity};
  std::vector<double> expected{1, std::numeric_limits<double>::infinity(), 1, 1};
  const Mismatch mismatch = find_mismatch(view_of(got), view_of(expected), {0.1, 0}).value();
  EXPECT_EQ(mismatch.first, 2);
  EXPECT_EQ(mismatch.count, 2);
}

TEST(Elements, IntegersAreComparedExactlyBeyondWhatADoubleHolds) {
  std::vector<std::int64_t> got{(1L << 60) + 1, -1};
  std::vector<std::int64_t> expected{1L << 60, 0};
  EXPECT_EQ(find_mismatch(view_of(got), view_of(expected), {0, 0}).value().count, 2);
  EXPECT_FALSE(find_mismatch(view_of(got), view_of(expected), {0, 1}));
}

TEST(Elements, PoisonFillsAWordWithValuesOfTheType) {
  const std::uint64_t high = std::bit_cast<std::uint32_t>(1e30F);
  EXPECT_EQ(poison_word(Poison::high, element_type<float>()), high << 32 | high);
  EXPECT_EQ(poison_word(Poison::low, element_type<double>()), std::bit_cast<std::uint64_t>(-1e300));
  EXPECT_EQ(poison_word(Poison::invalid, element_type<float>()), ~std::uint64_t{0});
  EXPECT_EQ(poison_word(Poison::invalid, element_type<float>(), 63), 0x7fa0003f7fa0003fU);
  EXPECT_EQ(poison_word(Poison::invalid, element_type<double>(), 1), 0x7ff4000000000001U);
  EXPECT_EQ(poison_word(Poison::high, element_type<short>()), 0x7b7b7b7b7b7b7b7bU);
}

TEST(Elements, DrawnValuesStayInTheirRange) {
  std::vector<float> floats(1000);
  draw_values(view_of(floats), Random(1), {}, Range{0.1, 0.1000001});
  EXPECT_GE(std::ranges::min(floats), 0.1);
  EXPECT_LT(std::ranges::max(floats), 0.1000001);
  std::vector<int> integers(1000);
  draw_values(view_of(integers), Random(1), {}, Range{-2, 2});
  EXPECT_EQ(std::ranges::min(integers), -2);
  EXPECT_EQ(std::ranges::max(integers), 2);
}

// Over every style and edit, with and without a range, and perturbed.
template <typename T>
std::uint64_t digest_of_all_draws() {
  std::vector<T> values(100);
  std::uint64_t digest = 0;
  for (int style = 0; style <= static_cast<int>(Style::zero); ++style) {
    for (int edit = 0; edit <= static_cast<int>(Edit::shifted); ++edit) {
      for (const auto& range : {std::optional<Range>(), std::optional(Range{-3, 9})}) {
        draw_values(view_of(values), Random(1), {Style(style), Edit(edit), 1, 2}, range);
        digest = chain_digest(digest, digest_bytes(values.data(), view_of(values).bytes()));
        perturb(view_of(values), 1, 0x1p-20);
        digest = chain_digest(digest, digest_bytes(values.data(), view_of(values).bytes()));
      }
    }
  }
  return digest;
}

// A stored run's command must repeat its case on the same inputs.
TEST(Elements, ASeedGivesTheSameValuesInEveryRelease) {
  EXPECT_EQ(digest_of_all_draws<float>(), 11870437642992714714U);
  EXPECT_EQ(digest_of_all_draws<double>(), 5197678227633656550U);
  EXPECT_EQ(digest_of_all_draws<std::int16_t>(), 9476694496004329430U);
}

}  // namespace
}  // namespace paceline::detail

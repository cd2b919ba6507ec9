// The half types' conversions, and the values that arrays of them get.
#include "paceline/narrow_float.hpp"

#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <vector>

#include "arrays/draw.hpp"
#include "arrays/poison.hpp"
#include "fake_device.hpp"

namespace paceline::detail {
namespace {

constexpr float float_infinity = std::numeric_limits<float>::infinity();

std::vector<float> floats_of(const Elements& values) {
  std::vector<float> floats(values.count);
  copy_to_floats(values, floats.data());
  return floats;
}

template <typename T>
class HalfTypeTest : public HarnessTest {
 protected:
  static constexpr FloatFormat format = ElementTraits<T>::format;

  static double value_of(unsigned bits) {
    return static_cast<double>(std::bit_cast<T>(static_cast<typename T::Bits>(bits)));
  }
  static unsigned largest_bits() { return T(format.largest).bits; }

  std::vector<T> room = std::vector<T>(1000);
  Elements values{element_type<T>(), room.data(), 1000};
};

using HalfTypes = testing::Types<f16, bf16, e4m3, e5m2>;
TYPED_TEST_SUITE(HalfTypeTest, HalfTypes);

TYPED_TEST(HalfTypeTest, EachCodeHasTheValueThatItsFieldsSay) {
  const int fraction_bits = this->format.digits - 1;
  const int least_exponent = std::ilogb(this->format.smallest_normal);
  for (unsigned bits = 0; bits <= this->largest_bits(); ++bits) {
    const int exponent = static_cast<int>(bits >> fraction_bits);
    const unsigned digits = bits % (1U << fraction_bits) + (exponent > 0 ? 1U << fraction_bits : 0);
    const double wanted =
        std::ldexp(digits, least_exponent + std::max(exponent - 1, 0) - fraction_bits);
    ASSERT_EQ(this->value_of(bits), wanted) << bits;
    ASSERT_EQ(this->value_of(bits | TypeParam::Encoding::sign), -wanted) << bits;
  }
  EXPECT_EQ(this->value_of(this->largest_bits()), this->format.largest);
}

TYPED_TEST(HalfTypeTest, ValuesGoToTheNearestCodeAndTiesToTheEvenOne) {
  for (unsigned bits = 0; bits < this->largest_bits(); ++bits) {
    const double middle = (this->value_of(bits) + this->value_of(bits + 1)) / 2;
    const auto tie = static_cast<float>(middle);
    ASSERT_EQ(TypeParam(static_cast<float>(this->value_of(bits))).bits, bits);
    ASSERT_EQ(TypeParam(tie).bits, bits + bits % 2);
    ASSERT_EQ(TypeParam(std::nextafter(tie, 0.F)).bits, bits);
    ASSERT_EQ(TypeParam(std::nextafter(tie, float_infinity)).bits, bits + 1);
    // By way of the nearest float, these would be ties.
    ASSERT_EQ(TypeParam(std::nextafter(middle, 0.0)).bits, bits);
    ASSERT_EQ(TypeParam(-std::nextafter(middle, 1e300)).bits,
              (bits + 1) | TypeParam::Encoding::sign);
  }
}

TYPED_TEST(HalfTypeTest, NanStaysNanAndTooLargeAValueOverflowsOrSaturates) {
  for (const std::uint32_t nan : {0x7f800001U, 0x7fc00000U, 0xffffffffU}) {
    EXPECT_TRUE(std::isnan(to_float(TypeParam(std::bit_cast<float>(nan))))) << nan;
  }
  for (const std::uint64_t nan : {0x7ff0000000000001UL, 0x7ff8000000000001UL, ~0UL}) {
    EXPECT_TRUE(std::isnan(to_float(TypeParam(std::bit_cast<double>(nan))))) << nan;
  }
  const double beyond = sizeof(TypeParam) == 1 ? this->format.largest : float_infinity;
  EXPECT_EQ(to_float(TypeParam(std::numeric_limits<float>::max())), beyond);
  EXPECT_EQ(to_float(TypeParam(-1e300)), -beyond);
  EXPECT_EQ(to_float(TypeParam(float_infinity)), this->format.digits == 4 ? 448 : float_infinity);
}

TYPED_TEST(HalfTypeTest, RoundingTakesNoValueOutOfItsRange) {
  draw_values(this->values, Random(1), {}, Range{1.001, 1.75});
  EXPECT_THAT(floats_of(this->values),
              testing::Each(testing::AllOf(testing::Ge(1.001), testing::Lt(1.75))));
}

TYPED_TEST(HalfTypeTest, JitterChangesItsOwnLastPlace) {
  draw_values(this->values, Random(1), {}, std::nullopt);
  const std::vector<float> before = floats_of(this->values);
  draw_values(this->values, Random(1), {.edit = Edit::jitter, .step = 1}, std::nullopt);
  EXPECT_NE(floats_of(this->values), before);
  const auto place = static_cast<float>(epsilon_of(this->format));
  EXPECT_THAT(floats_of(this->values), testing::Pointwise(testing::FloatNear(place), before));
}

TYPED_TEST(HalfTypeTest, ItsPoisonIsNanOrLargeWithAnySalt) {
  const auto last_of = [&](Poison poison, std::uint8_t salt) {
    using Word = std::array<TypeParam, 8 / sizeof(TypeParam)>;
    return to_float(std::bit_cast<Word>(poison_word(poison, this->values.type, salt)).back());
  };
  for (std::uint8_t salt = 0; salt < 64; ++salt) {
    EXPECT_TRUE(std::isnan(last_of(Poison::invalid, salt))) << int{salt};
    EXPECT_THAT(last_of(Poison::high, salt),
                testing::AllOf(testing::Ge(448), testing::Lt(float_infinity)));
  }
}

TYPED_TEST(HalfTypeTest, ZerosAreDrawnInTheWholeArray) {
  draw_values(this->values, Random(1), {}, std::nullopt);
  draw_values(this->values, Random(1), {.style = Style::zero}, std::nullopt);
  EXPECT_THAT(floats_of(this->values), testing::Each(0));
}

}  // namespace
}  // namespace paceline::detail

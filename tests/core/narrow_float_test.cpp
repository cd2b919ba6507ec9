// A two-byte float that only this file knows, to show that traits are all that a type needs.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <vector>

#include "arrays/draw.hpp"
#include "arrays/poison.hpp"
#include "core/open_case.hpp"
#include "fake_device.hpp"
#include "paceline/case.hpp"
#include "scripted_worker.hpp"

namespace paceline::detail {
namespace {

// The upper half of a float.
class HalfFloat {
 public:
  HalfFloat() = default;
  explicit HalfFloat(double value)
      : bits_((std::bit_cast<std::uint32_t>(static_cast<float>(value)) + 0x8000) >> 16) {}
  explicit operator double() const { return std::bit_cast<float>(std::uint32_t{bits_} << 16); }

 private:
  std::uint16_t bits_ = 0;
};

}  // namespace

template <>
struct ElementTraits<HalfFloat> {
  using Accumulator = float;
  static constexpr const char* name = "half";
  static constexpr const char* opencl_name = "";
  static constexpr FloatFormat format{8, 0x1.fep127, 0x1p-126, 1e30, 0x7fa0};
};

namespace {

template <typename T>
void scale(Case& c) {
  const auto x = c.input<T>("x", 256);
  const auto y = c.output<T>("y", 256);
  c.reference([&] {
    for (long i = 0; i < x.size(); ++i) y.expected(i) = 3 * x[i];
  });
  const double factor = c.number("factor");
  c.run([&] {
    for (long i = 0; i < x.size(); ++i) y.data()[i] = T(factor * static_cast<double>(x.data()[i]));
    pass_time(100e-6);
  });
}
PACELINE_BENCHMARK(scale, HalfFloat);

class NarrowFloatTest : public HarnessTest {
 protected:
  static nlohmann::json audit(const std::string& factor) {
    ScriptedWorker worker({Strings{"close"}});
    const Strings words{"open", "benchmark=scale", "p.type=half", "p.factor=" + factor, "audit=1"};
    OpenCase(worker.channel(), Request(words)).run();
    return worker.reply("ended");
  }

  std::vector<HalfFloat> room = std::vector<HalfFloat>(1000);
  Elements values{element_type<HalfFloat>(), room.data(), 1000};
};

TEST_F(NarrowFloatTest, ARightKernelPassesItsAuditAndAWrongOneFails) {
  const auto right = audit("3");
  EXPECT_EQ(right["status"], "ok") << right;
  EXPECT_EQ(audit("3.3")["status"], "wrong");
}

TEST_F(NarrowFloatTest, RoundingTakesNoValueOutOfItsRange) {
  draw_values(values, Random(1), {}, Range{1.001, 1.0625});
  for (long i = 0; i < values.count; ++i) {
    EXPECT_THAT(values.at(i), testing::AllOf(testing::Ge(1.001), testing::Lt(1.0625)));
  }
}

TEST_F(NarrowFloatTest, JitterChangesItsOwnLastPlace) {
  draw_values(values, Random(1), {}, std::nullopt);
  const std::vector<float> before = to_floats(values);
  draw_values(values, Random(1), {.edit = Edit::jitter, .step = 1}, std::nullopt);
  EXPECT_NE(to_floats(values), before);
  EXPECT_THAT(to_floats(values), testing::Pointwise(testing::FloatNear(0x1p-7), before));
}

TEST_F(NarrowFloatTest, ItsPoisonIsNanWithAnySalt) {
  for (std::uint8_t salt = 0; salt < 64; ++salt) {
    const auto four =
        std::bit_cast<std::array<HalfFloat, 4>>(poison_word(Poison::invalid, values.type, salt));
    EXPECT_TRUE(std::isnan(static_cast<double>(four.back()))) << int{salt};
  }
}

TEST_F(NarrowFloatTest, ALongSumsToleranceFollowsTheAccumulator) {
  Arrays arrays(false);
  Array& sum = arrays.add("sum", 1, values.type, Role::output, Random(1));
  sum.terms = 4096;
  EXPECT_EQ(sum.tolerance().relative, 4 * 0x1p-7);
}

}  // namespace
}  // namespace paceline::detail

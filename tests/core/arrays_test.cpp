#include "arrays/arrays.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <stdexcept>

#include "fake_device.hpp"

namespace paceline::detail {
namespace {

class ArraysTest : public HarnessTest {
 protected:
  template <typename T = float>
  Array& add(const std::string& name, Role role, long count = 8) {
    return arrays.add(name, count, element_type<T>(), role, Random(1));
  }

  static void put(Array& array, long index, float value) {
    array.memory().write(index * 4, &value, sizeof value);
  }

  static auto refuses_with(const std::string& text) {
    return testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr(text));
  }

  Arrays arrays{false};
};

TEST_F(ArraysTest, AnArrayNeedsANameOfItsOwnAndAnElement) {
  add("x", Role::input);
  EXPECT_THAT([&] { add("x", Role::output); }, refuses_with("two arrays are named x"));
  EXPECT_THAT([&] { add("y", Role::output, 0); }, refuses_with("at least one element"));
}

TEST_F(ArraysTest, NoneIsAllocatedUnlessAllFit) {
  const Array& first = add("x", Role::input, 100);
  add("y", Role::input, 100);
  fake.capacity = 600;
  EXPECT_THAT([&] { arrays.allocate(); }, refuses_with("of device memory"));
  EXPECT_FALSE(first.is_allocated());
}

TEST_F(ArraysTest, AGuardBandNamesTheElementThatWasWritten) {
  Array& y = add("y", Role::output);
  arrays.start_run();
  put(y, 7, 1);
  EXPECT_FALSE(y.overrun());
  put(y, 9, 1);
  EXPECT_EQ(y.overrun(), "the call wrote y[9], past the end of its 8 elements");
  arrays.poison_bands(Poison::high);
  put(y, -1, 1);
  EXPECT_EQ(y.overrun(), "the call wrote y[-1], before the start of its 8 elements");
}

TEST_F(ArraysTest, AChangedInputShows) {
  Array& x = add("x", Role::input);
  arrays.start_run();
  EXPECT_FALSE(x.was_changed());
  put(x, 3, -1);
  EXPECT_TRUE(x.was_changed());
}

TEST_F(ArraysTest, FreshStateOnAGpuHasInitialValuesAndPoisonedOutputs) {
  fake.pose_as_gpu(true);
  Array& state = add("state", Role::in_out);
  Array& y = add("y", Role::output);
  arrays.start_run();
  const double initial = state.downloaded().at(2);
  put(state, 2, -1);
  arrays.make_fresh(Poison::invalid);
  EXPECT_EQ(state.downloaded().at(2), initial);
  EXPECT_TRUE(std::isnan(y.downloaded().at(2)));
}

TEST_F(ArraysTest, AnArrayThatTheSetUpHasReadKeepsItsValues) {
  Array& read = add("read", Role::input);
  Array& unread = add("unread", Role::input);
  const double seen = Buffer<float>(read)[0];
  arrays.start_run();
  const double declared = unread.downloaded().at(0);
  arrays.load({{.number = 1}, {.number = 1}});
  EXPECT_EQ(read.downloaded().at(0), seen);
  EXPECT_NE(unread.downloaded().at(0), declared);
}

TEST_F(ArraysTest, ARangeMustHoldAValueOfTheType) {
  EXPECT_THAT([&] { add("a", Role::input).set_range(1 + 1e-9, 1 + 2e-9); }, refuses_with("finite"));
  EXPECT_THAT([&] { add("b", Role::input).set_range(0, 1e39); }, refuses_with("finite"));
  EXPECT_NO_THROW(add<double>("c", Role::input).set_range(1 + 1e-9, 1 + 2e-9));
  EXPECT_THAT([&] { add<std::uint8_t>("d", Role::input).set_range(0, 256); },
              refuses_with("whole numbers"));
  EXPECT_NO_THROW(add<std::int8_t>("e", Role::input).set_range(-128, 127));
}

}  // namespace
}  // namespace paceline::detail

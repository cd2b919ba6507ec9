#include "process/machine_lock.hpp"

#include <gmock/gmock.h>

#include <future>

#include "support/temp_dir.hpp"

namespace paceline {
namespace {

class MachineLock : public testing::Test {
 protected:
  MachineLock() { setenv("PACELINE_LOCK", (folder.path() / "lock").c_str(), 1); }
  ~MachineLock() override { unsetenv("PACELINE_LOCK"); }

  // Returns once it has said that it waits.
  static std::future<Descriptor> queue_for(Work work) {
    const auto waits = std::make_shared<std::promise<void>>();
    auto turn = std::async(std::launch::async, [=] {
      return lock_machine(work, [&](const std::string&) { waits->set_value(); });
    });
    EXPECT_EQ(waits->get_future().wait_for(std::chrono::seconds(60)), std::future_status::ready);
    return turn;
  }

  test::TempDir folder;
};

TEST_F(MachineLock, BuildsShareATurnButDoNotOvertakeAWaitingMeasurement) {
  const auto never = [](const std::string& note) { FAIL() << note; };
  Descriptor first = lock_machine(Work::building, never);
  Descriptor second = lock_machine(Work::building, never);
  auto measurement = queue_for(Work::measuring);
  auto later_build = queue_for(Work::building);
  first = {};
  second = {};
  {
    const Descriptor measuring = measurement.get();
    EXPECT_EQ(later_build.wait_for(std::chrono::milliseconds(300)), std::future_status::timeout);
  }
  EXPECT_TRUE(later_build.get().is_open());
}

TEST_F(MachineLock, ANumberIsFreeAgainWhenItsHolderHasGone) {
  LockedNumber first = lock_first_free_number("a");
  const LockedNumber second = lock_first_free_number("a");
  EXPECT_EQ(second.number, 1);
  EXPECT_EQ(lock_first_free_number("b").number, 0);
  first = {};
  EXPECT_EQ(lock_first_free_number("a").number, 0);
}

}  // namespace
}  // namespace paceline

#include "process/stepped_child.hpp"

#include <gtest/gtest.h>

#include "process/files.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

class Stepping : public testing::Test {
 protected:
  // The line writes to descriptor 3.
  SteppedChild start(const std::string& line) const {
    return SteppedChild([&](const std::string& file) {
      return Command{{"sh", "-c", "exec 3>$0; " + line, file}, {}, folder.path()};
    });
  }

  test::TempDir folder;
  Clock::time_point deadline = after_seconds(60);
};

TEST_F(Stepping, NothingHappensAfterAWriteUntilTheNextStep) {
  SteppedChild program = start("echo a >&3; : >one; echo b >&3; : >two; echo c >&3; exit 7");
  EXPECT_EQ(program.step(deadline), "a\n");
  EXPECT_FALSE(fs::exists(folder.path() / "one"));
  EXPECT_EQ(program.step(deadline), "b\n");
  EXPECT_TRUE(fs::exists(folder.path() / "one"));
  EXPECT_FALSE(fs::exists(folder.path() / "two"));
  EXPECT_EQ(program.finish(deadline).code, 7);
}

TEST_F(Stepping, AStopBeforeTheFirstTextIsNoHang) {
  EXPECT_EQ(start("kill -STOP $$; echo a >&3").step(deadline), "a\n");
}

TEST_F(Stepping, OtherOutputNeverBlocksIt) {
  EXPECT_EQ(start("head -c 1000000 /dev/zero; echo a >&3").step(deadline), "a\n");
}

TEST_F(Stepping, AnEndOrAHangGivesNothing) {
  EXPECT_EQ(start("exit 1").step(deadline), std::nullopt);
  EXPECT_EQ(start("sleep 600").step(after_seconds(0.05)), std::nullopt);
}

}  // namespace
}  // namespace paceline

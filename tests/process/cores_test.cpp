#include "process/cores.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <future>

#include "process/child.hpp"

namespace paceline {
namespace {

TEST(CoreUse, AChildProcessOrAnotherThreadIsMoreThanOneThread) {
  EXPECT_FALSE(run_tool({{"sh", "-c", "/bin/true | /bin/true"}}).exit.cores.is_one_thread());

  const CoreUse before = core_use_of(getpid());
  std::promise<void> done;
  const auto idler = std::async(std::launch::async, [&] { done.get_future().wait(); });
  EXPECT_FALSE(core_use_of(getpid()).since(before).is_one_thread());
  done.set_value();
  idler.wait();
}

// A single call may be missed, which costs only precision.
TEST(CoreUse, APlainProgramIsSeenToBeOneThread) {
  int seen = 0;
  for (int call = 0; call < 50; ++call) {
    seen += static_cast<int>(run_tool({{"true"}}).exit.cores.is_one_thread());
  }
  EXPECT_GT(seen, 0);
}

TEST(OneCore, HoldsForChildrenUntilItIsGivenUp) {
  const auto cores = [] { return run_tool({{"env", "-i", "nproc"}}).output; };
  const std::string all = cores();
  keep_to_one_core(true);
  EXPECT_EQ(cores(), "1\n");
  keep_to_one_core(false);
  EXPECT_EQ(cores(), all);
}

}  // namespace
}  // namespace paceline

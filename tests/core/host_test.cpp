#include "core/host.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>
#include <fstream>

namespace paceline::host {
namespace {

class ControlGroups : public testing::Test {
 protected:
  ControlGroups() { root = mkdtemp(root.data()); }
  ~ControlGroups() override { std::filesystem::remove_all(root); }

  void write(const std::string& file, const std::string& text) const {
    const std::filesystem::path path = root + file;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << "\n";
  }

  std::string root = testing::TempDir() + "groups-XXXXXX";
};

TEST_F(ControlGroups, Version2LimitsAreTheTightestOnTheWayUp) {
  write("/proc/self/cgroup", "0::/jobs/mine");
  write("/sys/fs/cgroup/jobs/mine/cpu.max", "max 100000");
  write("/sys/fs/cgroup/jobs/mine/memory.max", "9000");
  write("/sys/fs/cgroup/jobs/cpu.max", "250000 100000");
  write("/sys/fs/cgroup/jobs/memory.max", "8000");
  write("/sys/fs/cgroup/jobs/memory.stat", "anon 3000\nfile 4000");
  EXPECT_EQ(control_group_processors(root), 2.5);
  EXPECT_EQ(control_group_bytes(root), 5000);
}

TEST_F(ControlGroups, Version1HasAGroupForEachController) {
  write("/proc/self/cgroup",
        "5:cpuset:/other\n4:memory:/slurm/job:7\n3:cpu,cpuacct:/batch/mine\n0::/");
  write("/sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000");
  write("/sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000");
  write("/sys/fs/cgroup/cpu/batch/mine/cpu.cfs_quota_us", "-1");
  write("/sys/fs/cgroup/cpu/batch/cpu.cfs_quota_us", "150000");
  write("/sys/fs/cgroup/cpu/batch/cpu.cfs_period_us", "50000");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  write("/sys/fs/cgroup/memory/slurm/job:7/memory.limit_in_bytes", "8000");
  write("/sys/fs/cgroup/memory/slurm/job:7/memory.stat",
        "cache 4000\nrss 1\ntotal_rss 3000\ntotal_rss_huge 0");
  EXPECT_EQ(control_group_processors(root), 3);
  EXPECT_EQ(control_group_bytes(root), 5000);
}

TEST_F(ControlGroups, AContainerOfVersion1SeesItsOwnGroupAsTheTop) {
  write("/proc/self/cgroup", "2:cpuacct,cpu:/docker/abc\n1:memory:/docker/abc");
  EXPECT_TRUE(std::isinf(control_group_processors(root)));
  write("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000");
  write("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000");
  write("/sys/fs/cgroup/memory/memory.limit_in_bytes", "7000");
  EXPECT_EQ(control_group_processors(root), 2);
  EXPECT_EQ(control_group_bytes(root), 7000);
}

}  // namespace
}  // namespace paceline::host

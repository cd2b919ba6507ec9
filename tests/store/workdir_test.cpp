#include "store/workdir.hpp"

#include <gtest/gtest.h>

#include "support/temp_dir.hpp"

namespace paceline {
namespace {

TEST(Workdir, KeepsBuildsFromOtherUsersAlsoWhereTheyWereOpen) {
  const test::TempDir folder;
  const Workdir workdir(folder.path() / "w");
  for (const Area area : {Area::builds, Area::programs, Area::projects}) {
    EXPECT_EQ(fs::status(workdir.area(area)).permissions() & fs::perms::all, fs::perms::owner_all);
    fs::permissions(workdir.area(area), fs::perms::all);
    EXPECT_EQ(fs::status(workdir.area(area)).permissions(), fs::perms::owner_all);
  }
}

}  // namespace
}  // namespace paceline

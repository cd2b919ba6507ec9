#include "worker/reference_cache.hpp"

#include <gtest/gtest.h>

#include "support/temp_dir.hpp"

namespace paceline::test {
namespace {

Plan plan_with_references(const fs::path& folder) {
  return {.programs = {{.reference_prefix = "own"}, {.reference_prefix = "/kept/built-in"}, {}},
          .reference_folder = folder};
}

TEST(ReferenceCache, AUsersReferencesEndWithTheWorker) {
  const TempDir folder;
  Plan plan = plan_with_references(folder.path());
  {
    const auto held = place_references(plan);
    write_file(plan.programs[0].reference_prefix, "values");
    EXPECT_EQ(plan.programs[0].reference_prefix, held.value().path() / "own");
  }
  EXPECT_FALSE(fs::exists(fs::path(plan.programs[0].reference_prefix).parent_path()));
  EXPECT_EQ(plan.programs[1].reference_prefix, "/kept/built-in");
  EXPECT_EQ(plan.programs[2].reference_prefix, "");
}

TEST(ReferenceCache, ALaterWorkerRemovesOnlyWhatKilledOnesLeft) {
  const TempDir folder;
  const PrivateFolder living(folder.path());
  const fs::path left = folder.write("private.abcdef/own", "values");
  const fs::path kept = folder.write("built-in", "values");
  Plan plan = plan_with_references(folder.path());
  EXPECT_NE(place_references(plan).value().path(), living.path());
  EXPECT_FALSE(fs::exists(left.parent_path()));
  EXPECT_TRUE(fs::exists(living.path()));
  EXPECT_TRUE(fs::exists(kept));
}

TEST(ReferenceCache, WithoutAFolderThereIsNoCache) {
  const TempDir folder;
  Plan plan = plan_with_references(folder.path() / "missing");
  EXPECT_FALSE(place_references(plan).has_value());
  EXPECT_EQ(plan.programs[0].reference_prefix, "");
}

}  // namespace
}  // namespace paceline::test

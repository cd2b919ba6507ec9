// Stored runs stay within reach: beside files of their names, and on read-only and full disks.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class StoredRuns : public CommandTest {
 protected:
  StoredRuns() {
    folder.write("undated.json", R"({"results": [{"command": "from-file", "mean": 1, "median": 1,
                                                  "times": [0.9, 1, 1.1]}]})");
  }
};

TEST_F(StoredRuns, ComeBeforeFilesOfTheirNames) {
  output_of("paceline run --driver command true --once --save base");
  for (const std::string name : {"1", "base", "last"}) {
    fs::copy_file(folder.path() / "undated.json", folder.path() / name);
    EXPECT_THAT(output_of("paceline show " + name), Not(HasSubstr("from-file")));
    EXPECT_THAT(output_of("paceline show ./" + name), HasSubstr("from-file"));
  }
  EXPECT_THAT(output_of("cp 1 2; paceline show 2"), HasSubstr("from-file"));
}

TEST_F(StoredRuns, ADamagedStoreKeepsNoFileFromBeingShown) {
  write_file(Workdir::store_file_in(workdir), std::string(5000, 'x'));
  EXPECT_THAT(output_of("paceline show undated.json"), HasSubstr("from-file"));
}

TEST_F(StoredRuns, AnUndatedFileIsImportedOnce) {
  EXPECT_THAT(output_of("paceline import undated.json --save x"), HasSubstr("saved 1 run"));
  EXPECT_THAT(output_of("paceline import undated.json --save x"), HasSubstr("saved 0 runs"));
  EXPECT_EQ(output_of("paceline runs rename x y"), "saved run 1 as y\n");
  EXPECT_THAT(output_of("paceline import undated.json --save y"), HasSubstr("saved 0 runs"));
}

// Each script has a small disk of its own, with a store of this version and one of the first.
class SmallDisk : public CommandTest {
 protected:
  void SetUp() override {
    if (!shell("unshare -rm true").exit.ok()) GTEST_SKIP() << "user namespaces are not allowed";
  }

  void with_disk(const std::string& change, const std::string& then) const {
    const std::string script = fmt::format(
        R"sh(set -eu; fixtures={}
mkdir disk; mount -t tmpfs -o size=2m,nr_inodes=64 none disk
paceline import "$fixtures/baseline.json" --save baseline --workdir disk/new
paceline import "$fixtures/verdicts.json" --save verdicts --workdir disk/new
mkdir disk/old; cp "$fixtures/results.sqlite" disk/old
{}
for PACELINE_WORKDIR in disk/new disk/old; do
  paceline runs | grep verdicts; paceline show verdicts; paceline history
  paceline compare baseline baseline
  {}
done)sh",
        shell_line({source_file("tests/fixtures/version-1")}), change, then);
    output_of(shell_line({"unshare", "-rm", "sh", "-c", script}));
  }
};

TEST_F(SmallDisk, RunsAreReadWhenItIsReadOnly) {
  with_disk("mount -o remount,ro,bind disk",
            "paceline runs rm verdicts && exit 1; paceline show verdicts");
}

TEST_F(SmallDisk, RunsAreReadAndRemovedWhenItIsFull) {
  with_disk("cat /dev/zero >disk/filling || true", R"sh(cat /dev/zero >>disk/filling || true
paceline runs rm verdicts; paceline show verdicts && exit 1; paceline show baseline)sh");
}

TEST_F(SmallDisk, RunsAreReadAndRemovedWhenItTakesNoMoreFiles) {
  with_disk("for i in $(seq 64); do touch disk/$i 2>&- || break; done",
            "[ $PACELINE_WORKDIR = disk/old ] || paceline runs rm verdicts");
}

}  // namespace
}  // namespace paceline::test

#include "process/files.hpp"

#include <gmock/gmock.h>

#include "process/child.hpp"
#include "support/sample_records.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using test::user_error_of;
using testing::HasSubstr;
using Mode = FileLock::Mode;

class Files : public testing::Test {
 protected:
  test::TempDir folder;
  fs::path file = folder.path() / "file";
};

TEST_F(Files, AnyBytesComeBackAndNoDraftStays) {
  const std::string bytes("a\0\r\n\xff", 5);
  write_file(file, "a longer text");
  write_file(file, bytes);
  EXPECT_EQ(read_file(file), bytes);
  write_file(file, "");
  EXPECT_EQ(read_file(file), "");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Files, AReaderKeepsTheWholeOldContent) {
  write_file(file, "old");
  std::ifstream reader(file);
  write_file(file, "new");
  std::string seen;
  reader >> seen;
  EXPECT_EQ(seen, "old");
}

TEST_F(Files, APrivateFileStaysPrivate) {
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  write_file(file, "old");
  fs::permissions(file, own);
  write_file(file, "new");
  EXPECT_EQ(fs::status(file).permissions(), own);
}

TEST_F(Files, ALinkIsWrittenThrough) {
  const fs::path target = folder.write("target", "old");
  fs::create_symlink(target, file);
  write_file(file, "new");
  EXPECT_TRUE(fs::is_symlink(file));
  EXPECT_EQ(read_file(target), "new");
}

TEST_F(Files, AFailureNamesTheFileAndTheCause) {
  EXPECT_EQ(user_error_of([&] { write_file(file / "below", "x"); }),
            "cannot write " + (file / "below").string() + ": No such file or directory");
  EXPECT_THAT(user_error_of([&] { write_file(folder.path(), "x"); }), HasSubstr("directory"));
  EXPECT_THAT(user_error_of([&] { read_file(file); }), HasSubstr(file.string() + ": No such"));
  EXPECT_THAT(user_error_of([&] { read_file(folder.path()); }), HasSubstr("it is a folder"));
  EXPECT_THAT(user_error_of([&] { FileLock::acquire(file / "lock", Mode::shared); }),
              HasSubstr("lock: No such"));
}

TEST_F(Files, OnlyARunnableFileIsAProgram) {
  const fs::path program = folder.script("program", "");
  EXPECT_EQ(find_program(program), program);
  EXPECT_EQ(find_program(folder.write("text", "")), std::nullopt);
  EXPECT_EQ(find_program(folder.path()), std::nullopt);
  EXPECT_EQ(find_program("no-such-program-anywhere"), std::nullopt);
  EXPECT_TRUE(find_program("sh").value().is_absolute());
}

TEST_F(Files, SharedLocksKeepOutOnlyAnExclusiveOne) {
  {
    const FileLock shared = FileLock::acquire(file, Mode::shared, [] { ADD_FAILURE(); });
    EXPECT_TRUE(FileLock::try_acquire(file, Mode::shared));
    EXPECT_FALSE(FileLock::try_acquire(file, Mode::exclusive));
  }
  const auto exclusive = FileLock::try_acquire(file, Mode::exclusive);
  EXPECT_TRUE(exclusive);
  EXPECT_FALSE(FileLock::try_acquire(file, Mode::shared));
}

TEST_F(Files, AWaitForALockIsAnnouncedOnce) {
  auto held = FileLock::try_acquire(file, Mode::exclusive);
  int announced = 0;
  const FileLock lock = FileLock::acquire(file, Mode::exclusive, [&] {
    ++announced;
    held.reset();
  });
  EXPECT_EQ(announced, 1);
  EXPECT_FALSE(FileLock::try_acquire(file, Mode::shared));
}

TEST_F(Files, AChildDoesNotInheritALock) {
  auto held = FileLock::try_acquire(file, Mode::exclusive);
  Child child({.argv = {"sh", "-c", "echo started; cat"}}, Link::standard);
  ASSERT_EQ(child.read_line(no_deadline), "started");
  held.reset();
  EXPECT_TRUE(FileLock::try_acquire(file, Mode::exclusive));
}

}  // namespace
}  // namespace paceline

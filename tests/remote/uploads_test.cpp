// Copying files to another machine, which here is a folder of this machine.
#include "remote/uploads.hpp"

#include <gmock/gmock.h>

#include <future>

#include "support/temp_dir.hpp"

namespace paceline::test {
namespace {

class Shipping : public testing::Test {
 protected:
  fs::path file_with(const std::string& name, const std::string& content) const {
    write_file(folder.path() / name, content);
    return folder.path() / name;
  }

  TempDir folder;
  RemoteMachine remote = survey_here(folder.path() / "a site");
  fs::path there = remote.own_folder() / "files";
};

TEST_F(Shipping, NeverShowsAPartOfAFile) {
  constexpr std::size_t size = std::size_t{32} << 20;
  const fs::path first = file_with("first", std::string(size, 'a'));
  const fs::path second = file_with("second", std::string(size, 'b'));
  upload_files({{there / "data", first}}, remote);

  auto copying = std::async(std::launch::async, [&] {
    for (const fs::path& file : {second, first, second})
      upload_files({{there / "data", file}}, remote);
  });
  std::set<std::uintmax_t> sizes;
  while (copying.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) {
    std::error_code missing;
    sizes.insert(fs::file_size(there / "data", missing));
  }
  copying.get();
  EXPECT_THAT(sizes, testing::ElementsAre(size));
  EXPECT_EQ(read_file(there / "data").back(), 'b');
}

TEST_F(Shipping, PlacesManyFilesOfAnyNameAndLeavesNothingElse) {
  const fs::path file = file_with("file", "content");
  fs::create_directory(folder.path() / "empty");
  Uploads uploads{{there / "empty", folder.path() / "empty"}};
  for (const char* name : {"-f", ".hidden", "a b/'c\n$d", "*"}) uploads[there / name] = file;
  for (int index = 0; index < 1000; ++index) uploads[there / "many" / std::to_string(index)] = file;
  upload_files(uploads, remote);

  EXPECT_TRUE(fs::is_directory(there / "empty"));
  uploads.erase(there / "empty");
  for (const auto& [place, source] : uploads) EXPECT_EQ(read_file(place), "content") << place;
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(remote.own_folder())), 1);
}

TEST_F(Shipping, TurnsAFolderIntoAFileAndBack) {
  const fs::path file = file_with("file", "content");
  for (const char* name : {"x/deep/y", "x", "x/z"}) {
    upload_files({{there / name, file}}, remote, {there});
    EXPECT_EQ(read_file(there / name), "content");
  }
}

TEST_F(Shipping, TurnsAFileIntoAnEmptyFolder) {
  fs::create_directory(folder.path() / "empty");
  upload_files({{there / "x", file_with("file", "content")}}, remote, {there});
  upload_files({{there / "x", folder.path() / "empty"}}, remote, {there});
  EXPECT_TRUE(fs::is_directory(there / "x"));
}

}  // namespace
}  // namespace paceline::test

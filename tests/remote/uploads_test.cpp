// Copying files to a site, which here is a folder of this machine.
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
  Site site = survey_here(folder.path() / "a site");
  fs::path there = site.own_folder() / "files";
};

TEST_F(Shipping, NeverShowsAPartOfAFile) {
  constexpr std::size_t size = std::size_t{32} << 20;
  const fs::path first = file_with("first", std::string(size, 'a'));
  const fs::path second = file_with("second", std::string(size, 'b'));
  ship_cargo({{there / "data", first}}, site);

  auto copying = std::async(std::launch::async, [&] {
    for (const fs::path& file : {second, first, second}) ship_cargo({{there / "data", file}}, site);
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
  Cargo cargo{{there / "empty", folder.path() / "empty"}};
  for (const char* name : {"-f", ".hidden", "a b/'c\n$d", "*"}) cargo[there / name] = file;
  for (int index = 0; index < 1000; ++index) cargo[there / "many" / std::to_string(index)] = file;
  ship_cargo(cargo, site);

  EXPECT_TRUE(fs::is_directory(there / "empty"));
  cargo.erase(there / "empty");
  for (const auto& [place, source] : cargo) EXPECT_EQ(read_file(place), "content") << place;
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(site.own_folder())), 1);
}

TEST_F(Shipping, TurnsAFolderIntoAFileAndBack) {
  const fs::path file = file_with("file", "content");
  for (const char* name : {"x/deep/y", "x", "x/z"}) {
    ship_cargo({{there / name, file}}, site, {there});
    EXPECT_EQ(read_file(there / name), "content");
  }
}

TEST_F(Shipping, TurnsAFileIntoAnEmptyFolder) {
  fs::create_directory(folder.path() / "empty");
  ship_cargo({{there / "x", file_with("file", "content")}}, site, {there});
  ship_cargo({{there / "x", folder.path() / "empty"}}, site, {there});
  EXPECT_TRUE(fs::is_directory(there / "x"));
}

}  // namespace
}  // namespace paceline::test

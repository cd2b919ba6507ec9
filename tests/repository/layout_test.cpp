#include <fnmatch.h>
#include <gmock/gmock.h>

#include <map>

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline::test {
namespace {

const fs::path checkout = PACELINE_SOURCE_DIR;

// Of each line that starts with `start`, what follows up to `end`.
Strings texts_after(const fs::path& file, const std::string& start, char end) {
  Strings texts;
  for (const std::string& line : split(read_file(file), '\n')) {
    if (line.starts_with(start)) texts.push_back(split(line.substr(start.size()), end).front());
  }
  return texts;
}

// Relative to `top`, which is a folder of the checkout.
std::vector<fs::path> files_below(const std::string& top) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(checkout / top)) {
    if (entry.is_regular_file()) files.push_back(entry.path().lexically_relative(checkout / top));
  }
  return files;
}

// Those that are files of src/, and not the harness's or generated.
std::vector<fs::path> includes_of(const fs::path& file) {
  std::vector<fs::path> included;
  for (const std::string& name : texts_after(checkout / "src" / file, "#include \"", '"')) {
    if (fs::exists(checkout / "src" / name) && !name.ends_with(".def")) included.emplace_back(name);
  }
  return included;
}

TEST(Layout, AFolderIncludesOnlyThoseAboveItOnTheArchitecturePage) {
  const Strings rows = texts_after(checkout / "docs/architecture.md", "| `src/", '`');
  const auto row_of = [&](const fs::path& file) {
    return std::ranges::find_if(rows, [&](const std::string& row) {
      return fnmatch(row.c_str(), file.parent_path().c_str(), FNM_PATHNAME) == 0;
    });
  };
  for (const fs::path& file : files_below("src")) {
    if (!file.has_parent_path()) continue;
    EXPECT_NE(row_of(file), rows.end()) << file << " is in a folder without a row";
    for (const fs::path& included : includes_of(file)) {
      EXPECT_TRUE(included.parent_path() == file.parent_path() || row_of(included) < row_of(file))
          << file << " includes " << included;
    }
  }
}

TEST(Layout, OutsideItsFolderAndSneakersOnlyTheTableAndTheHelpNameFuthark) {
  Strings naming;
  for (const fs::path& file : files_below("src")) {
    const std::string text = lower_case(read_file(checkout / "src" / file));
    const bool is_its_own =
        file.string().starts_with("kinds/futhark/") || file.parent_path() == "dropins/sneaker";
    if (!is_its_own && (has_text(text, "futhark") || has_text(text, ".fut")))
      naming.push_back(file);
  }
  EXPECT_THAT(naming,
              testing::UnorderedElementsAre("kinds/table.def", "main.cpp", "commands/commands.hpp",
                                            "request/option_table.cpp"));
}

TEST(Layout, NoFolderOfSourcesHasOverFortyFiles) {
  for (const char* top : {"src", "harness"}) {
    std::map<fs::path, int> counts;
    for (const fs::path& file : files_below(top)) ++counts[file.parent_path()];
    EXPECT_THAT(counts, testing::Each(testing::Pair(testing::_, testing::Le(40))));
  }
}

}  // namespace
}  // namespace paceline::test

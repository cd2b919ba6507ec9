#include <gmock/gmock.h>

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline::test {
namespace {

// Of each line that starts with `start`, what follows up to `end`.
Strings texts_after(const fs::path& file, const std::string& start, char end) {
  Strings texts;
  for (const std::string& line : split(read_file(file), '\n')) {
    if (line.starts_with(start)) texts.push_back(split(line.substr(start.size()), end).front());
  }
  return texts;
}

TEST(Layout, AFolderIncludesOnlyThoseAboveItOnTheArchitecturePage) {
  const fs::path top = PACELINE_SOURCE_DIR;
  Strings allowed{"core", "web_files.hpp\""};  // the harness's facts about the host, and web/
  const Strings order = texts_after(top / "docs/architecture.md", "| `src/", '`');
  for (const std::string& folder : order) {
    allowed.push_back(folder);
    for (const auto& file : fs::directory_iterator(top / "src" / folder)) {
      EXPECT_THAT(texts_after(file, "#include \"", '/'),
                  testing::Each(testing::AnyOfArray(allowed)))
          << file;
    }
  }
  for (const auto& entry : fs::directory_iterator(top / "src")) {
    if (!entry.is_directory()) continue;
    EXPECT_THAT(order, testing::Contains(entry.path().filename()));
  }
}

}  // namespace
}  // namespace paceline::test

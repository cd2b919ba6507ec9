#include <gtest/gtest.h>

#include "fuzz/parsers.hpp"
#include "process/files.hpp"

namespace paceline::test {
namespace {

// inputs/PARSER holds the fuzzer's seeds, and each input with which it has found a fault.
TEST(Parsers, TakeOrRefuseEveryKeptInput) {
  for (const auto& [name, parse] : all_parsers()) {
    const fs::path folder = fs::path(PACELINE_SOURCE_DIR) / "tests/fuzz/inputs" / name;
    ASSERT_FALSE(fs::is_empty(folder));
    for (const auto& input : fs::directory_iterator(folder))
      EXPECT_NO_THROW(parse(read_file(input))) << input;
  }
}

}  // namespace
}  // namespace paceline::test

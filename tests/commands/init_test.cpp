#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using Init = CommandTest;

TEST_F(Init, WritesABenchmarkThatVerifies) {
  output_of("paceline init my-kernel");
  const Json results = json_of("paceline run my-kernel.cpp -b serial --once")["results"];
  ASSERT_EQ(results.size(), 4);
  for (const Json& result : results) {
    EXPECT_EQ(result["benchmark"], "my-kernel");
    EXPECT_EQ(result["verified"], true);
    EXPECT_THAT(result["params"]["n"].get<int>(), testing::AnyOf(1'009, 1'000'003));
  }
}

TEST_F(Init, KeepsAFileThatIsThere) {
  const fs::path file = folder.write("mine.cpp", "mine");
  EXPECT_THAT(refusal_of("paceline init mine"), HasSubstr("mine.cpp exists already"));
  EXPECT_EQ(read_file(file), "mine");
}

}  // namespace
}  // namespace paceline::test

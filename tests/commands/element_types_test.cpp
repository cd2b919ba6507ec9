// Half types, complex numbers and structs in portable kernels, on each back end that needs no GPU.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class ElementTypes : public CommandTest {
 protected:
  void expect_all_verified(const std::string& options) const {
    const std::string source = shell_line({source_file("tests/benchmarks/element_types.cpp")});
    const Json results = json_of("paceline run " + source + " " + options)["results"];
    EXPECT_EQ(results.size(), 16U);
    for (const Json& result : results) EXPECT_EQ(result["verified"], true) << result;
  }
};

TEST_F(ElementTypes, PassTheirAudits) {
  expect_all_verified("-b serial --audit --budget 1");
}

TEST_F(ElementTypes, WorkOnTheOtherBackEnds) {
  expect_all_verified("-b omp --once");
  expect_all_verified("-b opencl --once");
  expect_all_verified("-b omp-target --cxx clang++-19 --once");
}

TEST_F(ElementTypes, AStructWithoutItsTextIsSkippedOnOpenCl) {
  write_file(folder.path() / "plain.cpp", R"(#include <paceline/paceline.hpp>
    struct Pair { float x; int y; };
    PACELINE_KERNEL(Copy, (long i, const Pair* from, Pair* to), { to[i] = from[i]; });
    void copy(paceline::Case& c) {
      auto from = c.input<Pair>("from", 9);
      auto to = c.output<Pair>("to", 9);
      c.reference([&] { for (long i = 0; i < 9; ++i) to.expected(i) = from[i]; });
      c.run([&] { paceline::launch<Copy<float>>(9, from, to); });
    }
    PACELINE_BENCHMARK(copy);)");
  const Json results = json_of("paceline run plain.cpp -b serial,opencl --once", 1)["results"];
  EXPECT_EQ(results.at(0)["verified"], true);
  EXPECT_EQ(results.at(1)["status"], "skipped");
  EXPECT_THAT(results.at(1)["message"].get<std::string>(), HasSubstr("PACELINE_STRUCT"));
}

}  // namespace
}  // namespace paceline::test

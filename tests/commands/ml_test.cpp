// The ml suite: it verifies in each type on each back end, and its checks catch typical mistakes.
#include <fmt/format.h>

#include "support/command_test.hpp"

namespace paceline::test {
namespace {

constexpr std::size_t ml_types = 3;

struct MlBackend {
  const char* name;
  const char* arguments;
};

class MlSuite : public CommandTest, public testing::WithParamInterface<MlBackend> {
 protected:
  Json verified(const std::string& arguments, std::size_t cases) const {
    const Json run = json_of("paceline run --once " + arguments + " " + GetParam().arguments);
    EXPECT_EQ(run["results"].size(), cases) << arguments;
    for (const Json& result : run["results"]) EXPECT_EQ(result["verified"], true) << result;
    return run["results"];
  }
};

TEST_P(MlSuite, VerifiesAndPassesTheAudit) {
  for (const std::string size : {"mini", "small"}) {
    for (const Json& result : verified("ml --audit --size " + size, 4 * ml_types)) {
      EXPECT_GE(result.value("spoilings", 0), 3) << result;
    }
  }
}

// At 50,257 columns, softmax's results are subnormal in f16.
TEST_P(MlSuite, VerifiesAtExtremeShapes) {
  verified("ml/softmax ml/rmsnorm -p rows=3 -p columns=1,63,50257", 6 * ml_types);
  verified("ml/matmul -p m=1 -p n=67 -p k=1,4099", 2 * ml_types);
  verified("ml/attention --size mini -p tokens=1,131 -p causal=0,1", 4 * ml_types);
}

INSTANTIATE_TEST_SUITE_P(Each, MlSuite,
                         testing::Values(MlBackend{"Serial", "-b serial"},
                                         MlBackend{"Omp", "-b omp --threads 3"},
                                         MlBackend{"OpenCl", "-b opencl"},
                                         MlBackend{"Offload", "-b omp-target --cxx clang++-19"}),
                         [](const auto& info) { return info.param.name; });

struct MlMistake {
  const char* name;
  const char* benchmark;
  const char* edit;  // for sed, on all the suite's files
  const char* arguments = "";
};

class MlMistakes : public CommandTest, public testing::WithParamInterface<MlMistake> {};

TEST_P(MlMistakes, AreWrong) {
  const MlMistake& mistake = GetParam();
  output_of("cp -r " + shell_line({source_file("suites")}) + " copied");
  const Json run =
      json_of(fmt::format("sed -i '{}' copied/ml/*.?pp && paceline run copied/ml/{}.cpp "
                          "-b serial --size small --budget 0.1 {}",
                          mistake.edit, mistake.benchmark, mistake.arguments),
              1);
  ASSERT_FALSE(run["results"].empty());
  for (const Json& result : run["results"]) EXPECT_EQ(result["status"], "wrong") << result;
}

constexpr const char* no_maximum = "s/maxima.row. = most/maxima[row] = 0/";
constexpr const char* no_last_column = "s/column < columns)/column < columns - 1)/";

INSTANTIATE_TEST_SUITE_P(
    Each, MlMistakes,
    testing::Values(
        MlMistake{"SoftmaxWithoutItsMaximum", "softmax", no_maximum},
        MlMistake{"SoftmaxWithoutItsLastColumn", "softmax", no_last_column, "-p columns=8192"},
        MlMistake{"RmsNormWithoutItsLastColumn", "rmsnorm", no_last_column, "-p columns=8192"},
        MlMistake{"SoftmaxWithAMaximumFromZero", "softmax", "s/k == 0 ? value : //"},
        MlMistake{"RmsNormWithoutEpsilon", "rmsnorm", "s/columns + epsilon/columns/"},
        MlMistake{"ProductWithoutItsLastTerm", "matmul", "s/(k, 0, depth)/(k, 0, depth - 1)/"},
        MlMistake{"ProductSummedInItsOwnType", "matmul",
                  "s/sum += \\(to_accum(a[^;]*\\);/sum = to_accum(to_real(sum + \\1));/",
                  "-p type=f16,bf16"},
        MlMistake{"AttentionWithoutItsMaximum", "attention", no_maximum},
        MlMistake{"AttentionThatSeesTheNextToken", "attention",
                  "s/is_causal ? 1 :/is_causal ? 2 :/"}),
    [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace paceline::test

// The transfer suite, and calls that are timed with their transfers.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Transfer : public CommandTest {};

TEST_F(Transfer, EachSampleIsTheSumOfItsParts) {
  const Json run =
      json_of("paceline run transfer -b opencl --size mini -p runs=1,4 --audit --budget 0.3");
  ASSERT_EQ(run["results"].size(), 6U);
  for (const Json& result : run["results"]) {
    EXPECT_EQ(result["verified"], true);
    std::map<std::string, std::vector<double>> samples;
    for (const Json& metric : result["metrics"]) metric["samples"].get_to(samples[metric["name"]]);
    ASSERT_FALSE(samples["time"].empty());
    for (std::size_t i = 0; i < samples["time"].size(); ++i) {
      const double parts =
          samples["upload"].at(i) + samples["kernel"].at(i) + samples["download"].at(i);
      EXPECT_NEAR(parts / samples["time"][i], 1, 1e-4);
    }
  }
}

TEST_F(Transfer, VerifiesAsOffloadedCode) {
  const Json run =
      json_of("paceline run transfer -b omp-target --cxx clang++-19 --once -p length=3 -p runs=2");
  EXPECT_EQ(run["results"].at(0)["verified"], true);
}

TEST_F(Transfer, ShowPicksTheBackEndForBrooksRows) {
  write_file(folder.path() / "two.json", R"({"format": "paceline-run", "version": 1, "results": [
    {"benchmark": "transfer/chain", "params": {"length": 2, "runs": 1}, "backend": "cuda", "status": "ok",
     "flops": 1440, "metrics": [{"name": "time", "unit": "s", "better": "lower", "value": 1e-5}]},
    {"benchmark": "transfer/chain", "params": {"length": 2, "runs": 1}, "backend": "sycl", "status": "ok",
     "flops": 1440, "metrics": [{"name": "time", "unit": "s", "better": "lower", "value": 2e-5}]}]})");
  EXPECT_THAT(refusal_of("paceline show two.json --format pts"), HasSubstr("--filter @cuda$"));
  EXPECT_THAT(output_of("paceline show two.json --filter @cuda$ --format pts"),
              HasSubstr("10    72.00"));
  EXPECT_THAT(output_of("paceline show two.json --exclude cuda --format pts"),
              HasSubstr("20    36.00"));
  EXPECT_THAT(refusal_of("paceline show two.json --filter omp"), HasSubstr("no case"));
}

}  // namespace
}  // namespace paceline::test

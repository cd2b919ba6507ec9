// `paceline probe`, and what later runs make of it.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using Probe = CommandTest;

TEST_F(Probe, LaterRunsShowTheirShareOfItsCeilings) {
  const std::string triad = "paceline run stream/triad/n=256/type=f64@serial --budget 0.1";
  EXPECT_FALSE(json_of(triad)["results"][0].contains("ceiling"));

  const std::string summary = output_of("paceline probe -b serial --budget 1");
  for (const char* row : {"L1, ", "L2, ", "memory latency", "f32", "f64", "GFLOP/s"}) {
    EXPECT_THAT(summary, HasSubstr(row));
  }
  const Json probe = json_of("paceline show probe");
  for (const Json& result : probe["results"]) {
    EXPECT_TRUE(result["verified"] == true || result["status"] == "skipped") << result;
  }
  import_as_undisturbed_probe(probe);

  const Json ceiling = json_of(triad)["results"][0]["ceiling"];
  EXPECT_EQ(ceiling["level"], "L1");
  EXPECT_EQ(ceiling["type"], "f64");
  EXPECT_GT(ceiling["share"], 0);
  EXPECT_THAT(output_of("paceline show last"), HasSubstr("% of "));
}

TEST_F(Probe, ADevicesCopiesAndLatencyVerify) {
  const Json run = json_of("paceline run probe/transfer probe/latency -b opencl --once");
  EXPECT_EQ(run["results"].size(), 5);
  for (const Json& result : run["results"]) EXPECT_EQ(result["verified"], true) << result;
}

}  // namespace
}  // namespace paceline::test

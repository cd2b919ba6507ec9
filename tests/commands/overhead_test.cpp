// The overhead suite on OpenCL, and the host timing that it rests on.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

class Overhead : public CommandTest {};

TEST_F(Overhead, RunsOnOpenClByTheHostsClockAndVerifiesWhatHasAResult) {
  const Finished finished = shell("paceline run overhead -b opencl --budget 0.3 --format json");
  const Json results = Json::parse(finished.output)["results"];
  ASSERT_EQ(results.size(), 32U);
  const std::string message = results[0].value("message", "");
  for (const char* advice : {"pocl-opencl-icd", "opencl-c-headers"}) {
    if (message.find(advice) != std::string::npos) GTEST_SKIP() << "no OpenCL: " << message;
  }
  for (const Json& result : results) {
    if (result.value("message", "").starts_with("the device has no graphs")) continue;
    ASSERT_EQ(result["status"], "ok") << result;
    EXPECT_EQ(result["clock"], "host");
    EXPECT_EQ(result["metrics"].size(), 1U) << result;
    const bool is_empty =
        result["benchmark"] == "overhead/submit" || result["benchmark"] == "overhead/completion";
    EXPECT_EQ(result["verified"], is_empty ? Json() : Json(true));
  }
}

TEST_F(Overhead, AHostTimedBatchHasExactlyItsCallsBeforeTheWait) {
  write_file(folder.path() / "batches.cpp", R"(
#include <paceline/paceline.hpp>
#include <stdexcept>

void batches(paceline::Case& c) {
  long queued = 0;
  long expected = 1;  // the checked call
  c.run_on_host(7, [&] { ++queued; }, [&] {
    if (queued != expected) throw std::runtime_error(std::to_string(queued) + " calls");
    queued = 0;
    expected = 7;
  });
  if (queued != 0 || expected != 7) throw std::runtime_error("a batch was not waited for");
}
PACELINE_BENCHMARK(batches);
)");
  const Json result = json_of("paceline run batches.cpp -b serial --budget 0.05")["results"][0];
  EXPECT_EQ(result["status"], "ok") << result;
  EXPECT_EQ(result["batch"], 7);
}

}  // namespace
}  // namespace paceline::test

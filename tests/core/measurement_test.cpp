#include <gmock/gmock.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/open_case.hpp"
#include "fake_device.hpp"
#include "paceline/case.hpp"
#include "scripted_worker.hpp"

namespace paceline::detail {
namespace {

using testing::HasSubstr;

std::function<void(Case&)> benchmark_body;

void scripted(Case& c) {
  benchmark_body(c);
}
PACELINE_BENCHMARK(scripted);

class MeasurementTest : public HarnessTest {
 protected:
  MeasurementTest() {
    benchmark_body = [this](Case& c) { doubling(c); };
  }

  // y = 2 x, which takes 100 µs.
  void doubling(Case& c) {
    const auto x = c.input<float>("x", 64);
    const auto y = c.output<float>("y", 64);
    c.reference([&] {
      ++references;
      for (long i = 0; i < 64; ++i) y.expected(i) = 2 * x[i];
    });
    const auto call = [&] {
      for (long i = 0; i < 64; ++i) y.data()[i] = 2 * x.data()[i];
      after_call(y.data());
      pass_time(100e-6);
    };
    if (times_transfers) {
      c.run_with_transfers(call);
    } else {
      c.run(call);
    }
  }

  // Opens the case with these fields, sends the requests and `close`, and returns `ended`.
  nlohmann::json run(Strings fields, std::vector<Strings> requests = {}) {
    fields.insert(fields.begin(), {"open", "benchmark=scripted"});
    requests.push_back({"close"});
    OpenCase(worker.emplace(requests).channel(), Request(fields)).run();
    return worker->reply("ended");
  }

  std::string message_of(const Strings& fields) { return run(fields).value("message", ""); }

  std::vector<double> samples_of(const std::string& metric, const std::string& event) {
    const auto reply = worker->reply(event);
    for (const auto& each : reply["metrics"]) {
      if (each["name"] == metric) return each["samples"];
    }
    return {};
  }

  std::function<void(float*)> after_call = [](float* /*y*/) {};
  bool times_transfers = false;
  int references = 0;
  std::optional<ScriptedWorker> worker;
};

TEST_F(MeasurementTest, ARightKernelIsCheckedOnOtherInputsAndThenSampled) {
  const auto ended = run({}, {{"repeat", "seconds=1"}, {"sample", "seconds=0.01"}});
  EXPECT_EQ(ended["status"], "ok");
  EXPECT_GE(ended["checked_calls"], 300);
  EXPECT_GT(ended["checked_inputs"].size(), 1U);
  EXPECT_EQ(worker->reply("ready")["verified"], true);
  const std::vector<double> samples = worker->reply("samples")["samples"];
  EXPECT_THAT(samples, testing::Each(testing::DoubleNear(100e-6, 1e-7)));
}

TEST_F(MeasurementTest, OnceMakesOneCheckedCall) {
  int calls = 0;
  after_call = [&](float* /*y*/) { ++calls; };
  EXPECT_EQ(run({"once=1"})["checked_calls"], 1);
  EXPECT_EQ(calls, 1);
}

TEST_F(MeasurementTest, AWrongKernelIsNeverReady) {
  after_call = [](float* y) { y[5] = 0; };
  const auto ended = run({});
  EXPECT_EQ(ended["status"], "wrong");
  EXPECT_THAT(ended.value("message", ""), HasSubstr("y[5] is 0, expected"));
  EXPECT_THAT(worker->replies("ready"), testing::IsEmpty());
}

TEST_F(MeasurementTest, AKernelThatGoesWrongWhileItIsTimedIsCaught) {
  after_call = [&](float* y) {
    if (!worker->replies("ready").empty()) y[0] = 0;
  };
  EXPECT_EQ(run({}, {{"sample", "seconds=0"}})["status"], "wrong");
}

TEST_F(MeasurementTest, ALaterProcessTakesOverTheMethodAndNeedsNoReference) {
  run({});
  const std::string carry = worker->reply("ready")["carry"];
  references = 0;
  EXPECT_EQ(run({"check=0", "batch=7", "carry=" + carry}, {{"sample"}})["status"], "ok");
  EXPECT_EQ(worker->reply("ready")["batch"], 7);
  EXPECT_EQ(references, 0);
  EXPECT_THAT(worker->replies("reference"), testing::IsEmpty());
}

TEST_F(MeasurementTest, AnAuditCountsTheMistakesThatTheCheckCaught) {
  EXPECT_EQ(run({"audit=1", "once=1"})["status"], "ok");
  EXPECT_GE(worker->reply("ready")["spoilings"], 10);
}

TEST_F(MeasurementTest, MismatchesCanBeCountedInPlaceOfACheck) {
  after_call = [](float* y) {
    y[0] *= 1.001F;
    y[1] *= 1.1F;
  };
  EXPECT_EQ(run({"count_mismatches=1", "float_relative=0.01"})["status"], "ok");
  EXPECT_THAT(samples_of("mismatches", "ready"), testing::ElementsAre(1));
  EXPECT_EQ(worker->reply("ready")["one_process"], true);
  run({"count_mismatches=1"});
  EXPECT_THAT(samples_of("mismatches", "ready"), testing::ElementsAre(2));
  run({"count_mismatches=1", "absolute=1", "zeroed=1"});
  EXPECT_THAT(samples_of("mismatches", "ready"), testing::ElementsAre(0));
}

TEST_F(MeasurementTest, AGpuCaseReportsItsTransfersWhenItIsReady) {
  fake.pose_as_gpu(true);
  run({});
  EXPECT_EQ(samples_of("upload", "ready").size(), 3U);
  EXPECT_EQ(samples_of("download", "ready").size(), 3U);
}

TEST_F(MeasurementTest, ARoundTripIsTheSumOfItsParts) {
  times_transfers = true;
  run({}, {{"sample", "seconds=0"}});
  const double total = worker->reply("samples")["samples"].at(0);
  const auto part = [&](const char* name) { return samples_of(name, "samples").at(0); };
  EXPECT_NEAR(part("kernel"), 100e-6, 1e-7);
  EXPECT_NEAR(part("upload") + part("kernel") + part("download"), total, 1e-12);
}

TEST_F(MeasurementTest, ParametersAreReadAsTheKindThatIsAskedFor) {
  benchmark_body = [](Case& c) {
    EXPECT_EQ(c.param("n"), 12);
    EXPECT_EQ(c.number("share"), 0.25);
    EXPECT_EQ(c.text("order"), "rows");
    EXPECT_FALSE(c.has("file"));
    c.run([] {});
  };
  EXPECT_EQ(run({"once=1", "p.n=12", "p.share=0.25", "p.order=rows"})["status"], "ok");
}

TEST_F(MeasurementTest, ABadParameterIsTheUsersFaultAndAMissingOneTheBenchmarks) {
  benchmark_body = [](Case& c) { c.param("n", 2); };
  EXPECT_THAT(message_of({"p.n=2.5"}), HasSubstr("n=2.5 is no whole number"));
  EXPECT_EQ(run({"p.n=1"})["bad_input"], true);
  EXPECT_THAT(message_of({"p.m=1"}), HasSubstr(R"(no parameter "n"; it has m)"));
  EXPECT_FALSE(worker->reply("ended").contains("bad_input"));
}

TEST_F(MeasurementTest, ABenchmarkMustRunOrSkip) {
  benchmark_body = [](Case& /*c*/) {};
  EXPECT_EQ(message_of({}), "the benchmark never calls c.run");
  benchmark_body = [](Case& /*c*/) { Case::skip("not today"); };
  EXPECT_EQ(run({})["status"], "skipped");
}

}  // namespace
}  // namespace paceline::detail

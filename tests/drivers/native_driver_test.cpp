#include <gmock/gmock.h>

#include "drivers/driver.hpp"
#include "process/files.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

// Writes down each request, and answers it with the function of its verb, which a test may replace.
constexpr const char* fake_harness = R"sh(#!/bin/bash
cd "$(dirname "$0")"
ulimit -c 0
say() { echo "{\"event\":\"$1\"${2:+,$2}}" >&3; }
trying() { say trying "\"inputs\":\"$1\",\"advice\":\"narrow x\",\"tentative\":${2:-false}"; }
ending() { say ended "\"status\":\"$1\",\"message\":\"as scripted\",\"checked_calls\":7"; exit 1; }
checks='"checks":2'
ready() { say ready "\"verified\":true,\"batch\":1,\"first_call\":1${checks:+,$checks}${1:+,$1}"; }
opening() { ready; }
on_open() { say device "\"device\":\"chip\"${checks:+,$checks}"; opening; }
on_repeat() { say repeated; }
on_sample() { say samples '"samples":[1]'; }
on_close() { say ended '"status":"ok"'; }
. ./behaviour
request=
while IFS= read -r -d '' -u 3 word; do
  if [ -n "$word" ]; then request+="$word "; continue; fi
  echo "$request" >>requests
  "on_${request%% *}"
  request=
done
)sh";

class NativeDriver : public testing::Test {
 protected:
  void start(const std::string& behaviour, double timeout = 60) {
    folder.write("behaviour", behaviour);
    folder.write("requests", "");
    const fs::path file = folder.write("program", fake_harness);
    fs::permissions(file, fs::perms::owner_all);
    session = sessions_for({.timeout = timeout})({.command = {{file}}, .reference_prefix = "/r"});
  }

  // "STATUS: MESSAGE", or "ok".
  std::string outcome_of(const std::string& behaviour, const OpenOptions& options = {},
                         double timeout = 60) {
    start(behaviour, timeout);
    try {
      session->open(task, options);
      session->check_more_calls(0.5);
      session->sample(0);
      session->close();
      return "ok";
    } catch (const CaseEnded& ended) {
      return std::string(to_string(ended.status)) + ": " + ended.what();
    }
  }

  Strings requests() const { return split(trim(read_file(folder.path() / "requests")), '\n'); }
  const Result& result() const { return session->facts().result; }

  test::TempDir folder;
  Task task{.id = {"a", {}, "serial"}, .own_name = "a"};
  std::unique_ptr<Session> session;
};

TEST_F(NativeDriver, TakesHowFarTheCheckWentPastAnyEvents) {
  EXPECT_EQ(outcome_of(R"sh(
busy() { trying signed; say reference; say working; say reference_done; trying ""; }
opening() { busy; ready '"state":"fresh","carry":"x=1"'; }
on_repeat() { busy; say repeated; }
on_sample() { busy; say samples '"samples":[1]'; }
on_close() { busy; say ended '"status":"ok","checked_calls":312,"checked_inputs":["signed"],'\
'"fixed_inputs":["index"],"notes":["quick on repeats"]'; })sh"),
            "ok");
  EXPECT_THAT(requests().at(1), HasSubstr("repeat seconds=0.5"));
  EXPECT_EQ(session->facts().method.state, CallState::fresh);
  EXPECT_EQ(session->facts().method.carry, "x=1");
  EXPECT_EQ(result().checked_calls, 312);
  EXPECT_THAT(result().checked_inputs, ElementsAre("signed"));
  EXPECT_THAT(result().fixed_inputs, ElementsAre("index"));
  EXPECT_THAT(texts_of(result().doubts), ElementsAre("quick on repeats"));
  EXPECT_THAT(result().command, EndsWith("once=1"));
}

TEST_F(NativeDriver, TakesTheDetailsAndALaterGpuReadingReplacesAnEarlierOne) {
  start(R"sh(
opening() { ready '"launch_floor":2e-6,"level":"L2","kernels":[{"name":"k","local_bytes":0}]'; }
gpu='"driver":"580","power":100'
on_sample() { say samples '"samples":[1],"gpu":{'$gpu'}'; gpu='"power":300'; }
on_close() { say ended '"errors":[{"array":"y","largest":3,"rms":2,"rounding":1}],'\
'"precision":{"inputs":"bf16","accumulator":"f32"},"arithmetic":["bf16"]'; })sh");
  session->open(task, {});
  session->sample(0);
  session->sample(0);
  session->close();
  const Details& details = result().details;
  EXPECT_EQ(details.launch_floor, 2e-6);
  EXPECT_EQ(details.level, "L2");
  EXPECT_EQ(details.kernels.at(0).local_bytes, 0);
  EXPECT_FALSE(details.kernels.at(0).registers);
  EXPECT_EQ(details.gpu.value().driver, "580");
  EXPECT_EQ(details.gpu.value().power, 300);
  EXPECT_EQ(details.errors.at(0).rms, 2);
  EXPECT_EQ(details.precision.value().inputs, "bf16");
  EXPECT_THAT(details.arithmetic, ElementsAre("bf16"));
}

TEST_F(NativeDriver, OnlyARoundIsToldItsStateAndCarry) {
  const Method method{.batch = 1, .state = CallState::new_inputs, .carry = "x=1"};
  outcome_of("", {.check = false, .method = method});
  EXPECT_THAT(requests().at(0), HasSubstr(" state=new-inputs carry=x=1"));
  outcome_of("");
  EXPECT_THAT(requests().at(0), Not(HasSubstr("state=")));
}

TEST_F(NativeDriver, AnOldHarnessGetsNoNewVerbAndIsFlagged) {
  EXPECT_EQ(outcome_of("checks="), "ok");
  EXPECT_THAT(join(requests()), Not(HasSubstr("repeat")));
  EXPECT_THAT(result().doubts, ElementsAre(Doubt::of(Doubt::Code::old_harness)));
  EXPECT_EQ(result().checked_calls, 1);
  EXPECT_FALSE(result().has_doubtful_time());
}

TEST_F(NativeDriver, TakesAnyMetricsThatAReplyDescribes) {
  start(
      R"sh(metric() { echo '"metrics":[{"name":"'$1'","unit":"J","better":"higher","samples":[3]}]'; }
opening() { ready "$(metric idle)"; }
on_sample() { say samples '"samples":[1],'"$(metric saved)"; })sh");
  session->open(task, {});
  EXPECT_EQ(result().metrics.at(0).name, "idle");
  const Metric saved = session->sample(0).metrics.at(1);
  EXPECT_EQ(saved.name, "saved");
  EXPECT_EQ(saved.unit, "J");
  EXPECT_EQ(saved.better, Better::higher);
  EXPECT_THAT(saved.samples, ElementsAre(3));
}

TEST_F(NativeDriver, AnEarlierHarnessStillGivesItsTransfers) {
  start(R"sh(opening() { ready '"upload":[2]'; }
on_sample() { say samples '"samples":[5],"kernel":[3]'; })sh");
  session->open(task, {});
  EXPECT_EQ(result().metrics.at(0).name, "upload");
  EXPECT_EQ(session->sample(0).metrics.at(1).name, "kernel");
}

TEST_F(NativeDriver, HarnessOptionsAreHandedOnAndMustBeKnown) {
  const OpenOptions options{.harness_options = {{"colour", "red"}}};
  EXPECT_EQ(outcome_of(R"(opening() { ready '"unknown_options":[]'; })", options), "ok");
  EXPECT_THAT(requests().at(0), HasSubstr(" colour=red "));
  EXPECT_THAT(result().command, EndsWith(" colour=red once=1"));
  const std::string refusal = "failed: colour: its harness is too old for that; build it again";
  EXPECT_EQ(outcome_of(R"(opening() { ready '"unknown_options":["colour"]'; })", options), refusal);
  EXPECT_EQ(outcome_of("", options), refusal);
}

TEST_F(NativeDriver, AnEarlierHarnessShowsAnAuditByItsCount) {
  const OpenOptions options{.harness_options = {{"audit", "1"}}};
  EXPECT_THAT(outcome_of("", options), HasSubstr("audit: its harness is too old"));
  EXPECT_EQ(outcome_of(R"(opening() { ready '"spoilings":9'; })", options), "ok");
  EXPECT_TRUE(session->facts().method.wants_one_process);
}

TEST_F(NativeDriver, OnceMakesNoFurtherCall) {
  EXPECT_EQ(outcome_of("", {.once = true}), "ok");
  EXPECT_THAT(requests(), ElementsAre(HasSubstr("once=1"), HasSubstr("close")));
  EXPECT_EQ(result().checked_calls, 1);
}

TEST_F(NativeDriver, AWrongCasesCommandMakesEveryCheck) {
  for (const std::string step : {"opening", "on_repeat", "on_sample", "on_close"}) {
    EXPECT_EQ(outcome_of(step + "() { ending wrong; }"), "wrong: as scripted");
    EXPECT_THAT(result().command, AllOf(HasSubstr("open benchmark=a"), Not(HasSubstr("once"))));
    EXPECT_EQ(result().checked_calls, 7);
  }
  outcome_of("opening() { ending wrong; }", {.once = true});
  EXPECT_THAT(result().command, EndsWith("once=1"));
  outcome_of("checks=; opening() { ending wrong; }");
  EXPECT_THAT(result().command, EndsWith("once=1"));
}

TEST_F(NativeDriver, ACrashOrAHangNamesTheInputsThatItHappenedOn) {
  EXPECT_EQ(outcome_of("on_repeat() { trying 'signed inputs'; kill -SEGV $$; }"),
            "failed: the benchmark crashed (Segmentation fault), on signed inputs; narrow x");
  EXPECT_THAT(result().command, Not(HasSubstr("once")));
  EXPECT_THAT(outcome_of("opening() { trying 'signed inputs'; sleep 600; }", {}, 2),
              AllOf(HasSubstr("timeout: "), HasSubstr(", on signed inputs"), EndsWith("narrow x")));
  EXPECT_EQ(outcome_of("opening() { trying signed; trying ''; kill -SEGV $$; }"),
            "failed: the benchmark crashed (Segmentation fault)");
  EXPECT_EQ(outcome_of("opening() { trying signed; ending failed; }"),
            "failed: as scripted, on signed; narrow x");
}

TEST_F(NativeDriver, HeartbeatsAndReferencesOutlastTheTimeLimit) {
  EXPECT_EQ(outcome_of("on_repeat() { for _ in {1..25}; do sleep 0.1; say working; done\n"
                       "say reference; say working; sleep 2.2; say reference_done; say repeated; }",
                       {}, 2),
            "ok");
}

TEST_F(NativeDriver, ABreakOnTentativeInputsOpensTheCaseAgainWithoutThem) {
  for (const std::string end : {"kill -SEGV $$", "ending failed", "ending wrong"}) {
    EXPECT_EQ(outcome_of("opening() { [[ $request == *hold=1* ]] || { trying new true; " + end +
                         "; }; ready; }"),
              "ok");
    EXPECT_THAT(requests().at(1), HasSubstr("hold=1"));
    EXPECT_THAT(result().command, HasSubstr("hold=1"));
    EXPECT_TRUE(session->facts().method.holds_inputs);
  }
}

TEST_F(NativeDriver, AHangOnEditedFormulasHoldsThoseFirstWithoutTheWholeTimeLimit) {
  EXPECT_EQ(outcome_of(R"sh(opening() {
  [[ $request == *hold=1* ]] && { ready; return; }
  say trying '"inputs":"new","tentative":true,"edits_formulas":true'
  [[ $request == *hold_formulas=1* ]] && ending wrong
  read -r -u 3
})sh",
                       {}, 1e6),
            "ok");
  EXPECT_THAT(requests().at(1), AllOf(HasSubstr("hold_formulas=1"), Not(HasSubstr("hold=1"))));
  EXPECT_THAT(requests().at(2), HasSubstr("hold=1"));
}

TEST_F(NativeDriver, AGainThatNoFirstSightHasIsACache) {
  const auto state_with = [&](const std::string& first_sight_gain) {
    EXPECT_EQ(outcome_of(R"sh(on_renew() { say method '"state":"new-inputs"'; }
opening() { ready '"unexplained_gain":9,"gain":)sh" +
                         first_sight_gain + "'; }"),
              "ok");
    return session->facts().method.state;
  };
  EXPECT_EQ(state_with("4"), CallState::batch);
  EXPECT_THAT(requests().at(2), HasSubstr("first_sight=1"));
  EXPECT_EQ(state_with("2"), CallState::new_inputs);
}

TEST_F(NativeDriver, SamplesThatShowACacheAreTakenAgain) {
  start(R"sh(on_sample() { say samples '"samples":[1],"has_cache":true'; }
on_renew() { say method '"state":"new-inputs"'; on_sample() { say samples '"samples":[5]'; }; })sh");
  session->open(task, {});
  EXPECT_THAT(session->sample(0).metrics.at(0).samples, ElementsAre(5));
}

TEST_F(NativeDriver, ACaseIsOpenedAgainOnlyOnceAndOnlyForTentativeInputs) {
  EXPECT_EQ(outcome_of("opening() { trying new true; ending failed; }"),
            "failed: as scripted, on new; narrow x");
  EXPECT_EQ(requests().size(), 2);
  EXPECT_EQ(outcome_of("opening() { trying new false; ending wrong; }"), "wrong: as scripted");
  EXPECT_EQ(requests().size(), 1);
}

TEST_F(NativeDriver, ACrashAtAKnownAddressIsWrongUnlessTheReferenceMadeIt) {
  const std::string crash = R"(say crash '"fault":"past the end of y"'; kill -SEGV $$; })";
  EXPECT_EQ(outcome_of("opening() { " + crash), "wrong: past the end of y");
  EXPECT_THAT(outcome_of("opening() { say reference; " + crash),
              HasSubstr("failed: the reference crashed"));
}

TEST_F(NativeDriver, ACudaMemoryFaultPointsToTheSanitizer) {
  EXPECT_THAT(outcome_of(R"sh(opening() {
say ended '"status":"failed","message":"CUDA: bad (cudaErrorIllegalAddress)"'; })sh"),
              HasSubstr("--sanitize"));
}

TEST_F(NativeDriver, ABenchmarksOwnCacheIsNoSettingAndHasItsOwnReference) {
  const auto open_with = [&](const std::string& value) {
    task.id.params = {{"cache", value}};
    outcome_of("");
    return requests().at(0);
  };
  const auto file_in = [](const std::string& line) { return line.substr(line.find("=/r-")); };
  EXPECT_THAT(open_with("cold"), HasSubstr(" cache=cold"));
  task.declares_cache = true;
  EXPECT_THAT(open_with("cold"), Not(HasSubstr(" cache=cold")));
  EXPECT_NE(file_in(open_with("lru")), file_in(open_with("fifo")));
}

}  // namespace
}  // namespace paceline

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "protocol/codec.hpp"
#include "support/sample_records.hpp"

namespace paceline {
namespace {

// No field has its default value.
Plan full_plan() {
  const Program program{
      command_driver,
      {{"a b", "", "'\"\n\u00e9"}, {{"X", "1"}}, "/folder"},
      "1",
      "/references",
      true,
      true,
      1000,
      "sync",
      3,
      {{{"rate", "(.*)\\s", "GB/s", Better::higher}}, "gbench", "out.log", "^ok", {"cmp", "a"}},
      "/launched",
      true,
      "/compute-sanitizer"};
  const Task task{1, test::full_run().results[0].id, "triad", true};
  const Pair pair{{}, task, 0.01, test::full_comparison().cases[0].played};
  return {{{}, program}, {task}, {pair}, {{"open", {.is_open = true}}},
          ~0ULL,         0.1,    0.03,   false,
          {3, 5, 0.02},  7,      true,   {{"audit", "1"}},
          "/logs",       "rate", 40,     ~1ULL,
          {0.25, 9},     false,  true,   "/cache"};
}

TEST(WorkerProtocol, APlanArrivesWholeOnOneLine) {
  const Plan sent = full_plan();
  const std::string line = plan_to_line(sent);
  EXPECT_EQ(line.find('\n'), std::string::npos);
  const Plan got = plan_from_line(line);
  const auto rest = [](const Plan& plan) {
    const Pair& pair = plan.pairs.at(0);
    return std::tie(plan.tasks.at(0).program, plan.tasks.at(0).own_name, pair.base.program,
                    pair.next.program, pair.margin, plan.seed, plan.budget, plan.listing_seconds,
                    plan.open_results.at("open").is_open, plan.timeout, plan.once,
                    plan.harness_options, plan.log_folder, plan.metric, plan.case_count,
                    plan.order_seed, plan.shift.log_ratio, plan.shift.commits, plan.sanitize,
                    plan.reference_folder, plan.tasks.at(0).declares_cache, plan.announces_overrun,
                    plan.repetition, pair.played.at(0).next_mean);
  };
  EXPECT_TRUE(got.programs == sent.programs);
  EXPECT_TRUE(got.tasks.at(0).id == sent.tasks.at(0).id);
  EXPECT_TRUE(rest(got) == rest(sent));
  EXPECT_THROW(plan_from_line(line.substr(0, line.size() / 2)), UserError);
}

TEST(WorkerProtocol, AnArgumentThatIsNotUtf8ArrivesByteForByte) {
  const Plan plan{.programs = {{.command = {.argv = {"cat", "caf\xe9.txt"}}}}};
  EXPECT_EQ(plan_from_line(plan_to_line(plan)).programs.at(0).command.argv.at(1), "caf\xe9.txt");
}

TEST(WorkerProtocol, EveryEventArrivesAsItWasSent) {
  const Comparison comparison = test::full_comparison();
  const Result result = test::full_run().results.at(0);
  const std::vector<Event> events{
      event::Prepared{{result.id}, 2, {{"a", "b"}}, {result}, {{"cxx", "c"}}, "abc", comparison},
      event::OnMachine{test::full_provenance().machines.at("node")},
      event::Started{3},
      event::Measured{4, result},
      event::Judged{5, comparison.cases.at(0), false},
      event::Warning{"two\nlines"},
      event::Note{"note"},
      event::UsedCode{{{"/lib", "1"}}},
      event::Bisected{"found", comparison},
      event::Cleaned{7},
      event::Submitted{},
      event::Finished{},
      event::Failed{"why", true},
      event::Idle{}};
  ASSERT_EQ(events.size(), std::variant_size_v<Event>);

  for (const Event& sent : events) {
    const std::string line = event_to_line(sent);
    EXPECT_EQ(line.find('\n'), std::string::npos);
    EXPECT_EQ(event_from_line(line).index(), sent.index()) << line;
    EXPECT_EQ(event_to_line(event_from_line(line)), line);
  }
}

TEST(WorkerProtocol, TheEventsThatAnEarlierReleaseLeftInSlurmsFilesAreRead) {
  Json agenda = Json::parse(event_to_line(event::Prepared{.cases = {{"sum", {}, "omp"}}}));
  agenda.erase("event");
  agenda["conclusion"] = "";

  const Event prepared = event_from_line(Json{{"event", "agenda"}, {"agenda", agenda}}.dump());
  EXPECT_EQ(std::get<event::Prepared>(prepared).cases.at(0).name(), "sum@omp");
  const Event failed = event_from_line(R"({"error":"why","is_bad_input":true})");
  EXPECT_EQ(std::get<event::Failed>(failed).error, "why");
  EXPECT_TRUE(std::holds_alternative<event::Finished>(
      event_from_line(R"({"event":"answer","text":"done"})")));
}

}  // namespace
}  // namespace paceline

#include "pipeline/pair/pairing.hpp"
#include "pipeline/resolving.hpp"

namespace paceline::test {
namespace {

class Pairs : public Resolving {
 protected:
  static Workload workload_of(const std::vector<CaseId>& cases, const std::string& program) {
    Workload workload{.programs = {{.command = {{program}}}}};
    for (const CaseId& id : cases) {
      workload.tasks.push_back({0, id});
      workload.margins.emplace_back();
    }
    return workload;
  }

  static Sides settings(const Strings& base, const Strings& next) {
    return make_sides({.whats = {"x"}}, base, next);
  }
  static Sides operands() { return make_sides({.whats = {"old", "new"}}, {}, {}); }

  // "BASE | NEW" for each pair, and then each case that is settled without measuring.
  Strings pairs_of(const Sides& sides, const Workload& base, const Workload& next) {
    const Pairing pairing = pair_sides(sides, base, next, std::nullopt, context);
    Strings lines;
    for (const Pair& pair : pairing.plan.pairs)
      lines.push_back(pair.base.id.name() + " | " + pair.next.id.name());
    for (const CaseVerdict& each : pairing.settled)
      lines.push_back(each.id.name() + " " + to_string(each.verdict));
    return lines;
  }

  Strings pairs_of(const Sides& sides, const std::vector<CaseId>& base,
                   const std::vector<CaseId>& next) {
    return pairs_of(sides, workload_of(base, "old"), workload_of(next, "new"));
  }
};

TEST_F(Pairs, CasesPairByNameAndTheOthersAreAddedOrRemoved) {
  EXPECT_THAT(pairs_of(settings({"rev=a"}, {"rev=b"}),
                       {{"sum", {{"n", 1}}, "serial"}, {"sum", {{"n", 2}}, "serial"}},
                       {{"sum", {{"n", 2}}, "serial"}, {"sum", {{"n", 3}}, "serial"}}),
              ElementsAre("sum/n=2@serial | sum/n=2@serial", "sum/n=3@serial added",
                          "sum/n=1@serial removed"));
}

TEST_F(Pairs, WhatTheSidesAreMeantToDifferInIsLeftOut) {
  EXPECT_THAT(pairs_of(settings({"backend=serial"}, {"backend=omp"}), {{"sum", {}, "serial"}},
                       {{"sum", {{"threads", 2}}, "omp"}}),
              ElementsAre("sum@serial | sum/threads=2@omp"));
  EXPECT_THAT(pairs_of(settings({"p.n=1"}, {"p.n=2"}), {{"sum", {{"m", 1}, {"n", 1}}, "serial"}},
                       {{"sum", {{"m", 1}, {"n", 2}}, "serial"}}),
              ElementsAre("sum/m=1/n=1@serial | sum/m=1/n=2@serial"));
  EXPECT_THAT(pairs_of(settings({}, {"variant=tuned"}), {{"sum", {}, "omp"}},
                       {{"sum", {}, "omp", "tuned"}}),
              ElementsAre("sum@omp | sum@omp:tuned"));
}

TEST_F(Pairs, TwoOperandsOfOneBenchmarkEachPairUnlessBothAreGoogleBenchmarks) {
  EXPECT_THAT(pairs_of(operands(), {{"old", {}, "command"}}, {{"new", {}, "command"}}),
              ElementsAre("old@command | new@command"));
  EXPECT_THAT(pairs_of(operands(), {{"old", {}, "gbench"}}, {{"new", {}, "gbench"}}),
              ElementsAre("new@gbench added", "old@gbench removed"));
}

TEST_F(Pairs, EntryPointsPairAcrossFilesAndFilesAcrossEntryPoints) {
  const auto workload = [](const std::string& file, const Strings& entries) {
    std::vector<CaseId> cases;
    for (const std::string& entry : entries) cases.push_back({file + entry, {}, "c"});
    Workload made = workload_of(cases, file);
    for (const CaseId& id : cases) made.file_name_lengths[id.benchmark] = file.size();
    return made;
  };

  EXPECT_THAT(
      pairs_of(operands(), workload("a.fut", {":f", ":g"}), workload("bb.fut", {":g", ":f"})),
      ElementsAre("a.fut:g@c | bb.fut:g@c", "a.fut:f@c | bb.fut:f@c"));
  EXPECT_THAT(pairs_of(settings({"entry=f"}, {"entry=g"}), workload("a.fut", {":f"}),
                       workload("a.fut", {":g"})),
              ElementsAre("a.fut:f@c | a.fut:g@c"));
}

TEST_F(Pairs, ANameThatOnlyLooksLikeAFilesIsKeptWhole) {
  EXPECT_THAT(pairs_of(operands(), {{"std.future", {}, "gbench"}, {"boost.future", {}, "gbench"}},
                       {{"std.future", {}, "gbench"}, {"own.future", {}, "gbench"}}),
              ElementsAre("std.future@gbench | std.future@gbench", "own.future@gbench added",
                          "boost.future@gbench removed"));
}

TEST_F(Pairs, TwoBaseCasesForOneNewCaseAreRefused) {
  EXPECT_THROW(pairs_of(settings({"backend=serial,omp"}, {"backend=cuda"}),
                        {{"sum", {}, "serial"}, {"sum", {}, "omp"}}, {{"sum", {}, "cuda"}}),
               UserError);
}

TEST_F(Pairs, AProgramThatFailedAsAWholeMakesNoCaseAddedOrRemoved) {
  Workload next = workload_of({}, "new");
  next.failures.push_back({.id = {"sum", {}, "serial"}, .status = Status::failed});

  EXPECT_THAT(pairs_of(settings({"rev=a"}, {"rev=b"}),
                       workload_of({{"sum", {{"n", 1}}, "serial"}}, "old"), next),
              ElementsAre("sum@serial failed"));
}

TEST_F(Pairs, EachSideRunsItsOwnProgramWithTheGivenMarginOrElseTheManifests) {
  const Sides sides = settings({"rev=a"}, {"rev=b"});
  const Workload base = workload_of({{"sum", {}, "serial"}}, "old");
  Workload next = workload_of({{"sum", {}, "serial"}}, "new");
  next.margins[0] = 0.1;

  const Plan plan = pair_sides(sides, base, next, std::nullopt, context).plan;

  EXPECT_EQ(plan.programs.at(plan.pairs.at(0).base.program).executable(), "old");
  EXPECT_EQ(plan.programs.at(plan.pairs.at(0).next.program).executable(), "new");
  EXPECT_EQ(plan.pairs.at(0).margin, 0.1);
  EXPECT_EQ(pair_sides(sides, base, next, 0.05, context).plan.pairs.at(0).margin, 0.05);
}

TEST_F(Pairs, SettingsThatLeaveTheSameProgramOnBothSidesGetAWarning) {
  const Workload same = workload_of({{"sum", {}, "serial"}}, "same");

  EXPECT_THAT(
      pair_sides(settings({"rev=a"}, {"rev=b"}), same, same, std::nullopt, context).warnings,
      ElementsAre(HasSubstr("both sides run the same program")));
}

}  // namespace
}  // namespace paceline::test

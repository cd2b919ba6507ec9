#include "support/futhark_test.hpp"

namespace paceline::test {
namespace {

class Futhark : public FutharkTest {
 protected:
  Futhark() {
    folder.write("p.fut",
                 "-- ==\n-- entry: main slow\n-- input { 1000i64 } output { 1 }\n"
                 "-- big random input { [4000]f32 }\nimport \"lib/a\"\n");
    folder.write("lib/a.fut", "def a = 1\n");
  }

  std::size_t compilations() const {
    return std::ranges::count(split(futhark_calls(), '\n'), "c --server ./p.fut");
  }
};

TEST_F(Futhark, RunsEachDataSetOfEachEntryPointOnEachBackEnd) {
  const auto before = users_files();
  const Json results = json_of(faked() + "run p.fut -b c,multicore")["results"];
  std::map<std::string, double> times;
  for (const Json& result : results) {
    const std::string name = fmt::format("{} {} {}", result["benchmark"].get<std::string>(),
                                         result["params"].dump(), result["backend"].dump());
    times[name] = result["metrics"][0]["value"];
    EXPECT_EQ(result["verified"], result["params"]["arg0"] == 1000 ? Json(true) : Json());
    EXPECT_EQ(result["metrics"][1]["value"], 64);
  }
  EXPECT_EQ(times.size(), 8);
  EXPECT_DOUBLE_EQ(times[R"(p.fut {"arg0":1000} "c")"], 1e-3);
  EXPECT_DOUBLE_EQ(times[R"(p.fut {"arg0":4000} "multicore")"], 2e-3);
  EXPECT_DOUBLE_EQ(times[R"(p.fut:slow {"arg0":4000} "c")"], 8e-3);
  EXPECT_EQ(users_files(), before);
}

TEST_F(Futhark, ChoosesDataSetsWithoutACompiler) {
  const auto cases = [&](const std::string& rest) {
    return output_of(faked() + "list --cases " + rest);
  };
  EXPECT_EQ(cases("./p.fut -b c --entry slow"), "p.fut:slow/arg0=1000@c\np.fut:slow/arg0=4000@c\n");
  EXPECT_EQ(cases("p.fut -b c -p arg0=4k"), "p.fut/arg0=4000@c\np.fut:slow/arg0=4000@c\n");
  EXPECT_EQ(cases("p.fut -b c -- -e main --exclude-case=big"), "p.fut/arg0=1000@c\n");
  EXPECT_EQ(cases("p.fut --filter 'slow.*1000@hip'"), "p.fut:slow/arg0=1000@hip\n");
  for (const char* name : {"p.fut/arg0=1000@c", "p.fut:slow/arg0=4000/threads=2@multicore"}) {
    EXPECT_EQ(cases(name), std::string(name) + "\n");
  }
  EXPECT_FALSE(fs::exists(outside.path() / "bin/futhark.calls"));
}

TEST_F(Futhark, RefusesWhatNamesNothing) {
  const auto refusal = [&](const std::string& rest) { return refusal_of(faked() + "run " + rest); };
  folder.write("empty.fut", "def main = 1\n");
  EXPECT_THAT(refusal("p.fut --entry fast"), HasSubstr("it has main, slow"));
  EXPECT_THAT(refusal("p.fut -b multicor"), HasSubstr("there are c, multicore"));
  EXPECT_THAT(refusal("p.fut -p arg0=7"), HasSubstr("none of its data sets"));
  EXPECT_THAT(refusal("p.fut -- --backend=cuda"), HasSubstr("with -b"));
  EXPECT_THAT(refusal("empty.fut"), HasSubstr("has no data set"));
  EXPECT_THAT(refusal("gone.fut"), HasSubstr("there is no file gone.fut"));
}

TEST_F(Futhark, PassesArgumentsAndThreadCountsOn) {
  output_of(faked() + "run p.fut/arg0=1000@multicore --threads 3 -- -r 7");
  EXPECT_THAT(futhark_calls(), testing::ContainsRegex("-r 7 .*--pass-option=--num-threads=3"));
  EXPECT_THAT(output_of(faked() + "run p.fut -b c -- --bogus", 1),
              HasSubstr("unrecognized option"));
}

TEST_F(Futhark, AFailedDataSetStopsNoOther) {
  folder.write("f.fut",
               "-- ==\n-- input @ differs\n-- input @ raises\n-- input @ crashes\n"
               "-- input { 500 }\n");
  const Json results = json_of(faked() + "run f.fut -b c", 1)["results"];
  ASSERT_EQ(results.size(), 4);
  EXPECT_EQ(results[0]["status"], "wrong");
  EXPECT_EQ(results[0]["message"], "expected 1, got 2");
  EXPECT_EQ(results[1]["message"], "Error: division by zero");
  EXPECT_THAT(results[2]["message"].get<std::string>(), HasSubstr("server died"));
  EXPECT_EQ(results[3]["status"], "ok");
}

TEST_F(Futhark, EndsADataSetAtTheTimeLimit) {
  folder.write("f.fut", "-- ==\n-- input @ hangs\n");
  EXPECT_EQ(json_of(faked() + "run f.fut -b c --timeout 0.2", 1)["results"][0]["status"],
            "timeout");
}

TEST_F(Futhark, ABrokenBackEndFailsOnlyWhenAskedFor) {
  const Finished unasked = shell(faked() + "run p.fut --filter '@(c|opencl)$'");
  EXPECT_EQ(unasked.exit.code, 0);
  EXPECT_THAT(unasked.errors,
              HasSubstr("opencl is left out: it does not build: prog.c:1: fatal error: CL/cl.h"));
  EXPECT_EQ(json_of(faked() + "run p.fut -b opencl", 1)["results"][0]["status"], "failed");
}

TEST_F(Futhark, AnErrorInTheSourceIsNeverLeftOut) {
  folder.write("f.fut", "-- ==\n-- input { 1 }\nill-typed\n");
  const Json results = json_of(faked() + "run f.fut", 1)["results"];
  EXPECT_THAT(results[0]["message"].get<std::string>(), HasSubstr("f.fut:9: bad type"));
}

TEST_F(Futhark, BuildsAgainOnlyAfterAChangeOrACleaning) {
  const std::string build = faked() + "build p.fut -b c";
  output_of(build);
  output_of(build);
  EXPECT_EQ(compilations(), 1);
  folder.write("lib/a.fut", "def a = 2\n");
  output_of(build);
  EXPECT_EQ(compilations(), 2);
  output_of("CFLAGS=-O1 " + build);
  EXPECT_EQ(compilations(), 3);
  output_of("paceline clean p.fut");
  output_of(build);
  EXPECT_EQ(compilations(), 4);
}

TEST_F(Futhark, DoesNotResumeAcrossAChangedImport) {
  output_of(faked() + "run p.fut -b c --save first");
  output_of(faked() + "run --resume first");
  folder.write("lib/a.fut", "def a = 2\n");
  EXPECT_THAT(refusal_of(faked() + "run --resume first"), HasSubstr("has changed"));
}

TEST_F(Futhark, ComparesTwoBackEnds) {
  const Json cases = json_of(faked() +
                             "ab p.fut --entry slow -p arg0=1000 --base backend=c "
                             "--new backend=multicore")["cases"];
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0]["verdict"], "faster");
  EXPECT_NEAR(cases[0]["ratio"], 0.5, 1e-6);
}

TEST_F(Futhark, ComparesTwoEntryPointsOrTwoFiles) {
  const std::string ab = faked() + "ab -b c -p arg0=1000 ";
  const Json entries = json_of(ab + "p.fut --base entry=main --new entry=slow")["cases"];
  ASSERT_EQ(entries.size(), 1);
  EXPECT_NEAR(entries[0]["ratio"], 2, 1e-6);

  output_of("cp p.fut q.fut");
  const Json files = json_of(ab + "p.fut q.fut")["cases"];
  ASSERT_EQ(files.size(), 2);
  for (const Json& each : files) EXPECT_NEAR(each["ratio"], 1, 1e-6);
}

TEST_F(Futhark, ComparesTwoRevisions) {
  folder.write("r.fut", "-- ==\n-- \"size\" input @ 1000\n");
  output_of("git init -q && git add . && git commit -qm first");
  folder.write("r.fut", "-- ==\n-- \"size\" input @ 1500\n");
  const Json cases = json_of(faked() + "ab r.fut -b c --base rev=HEAD --new rev=.")["cases"];
  ASSERT_EQ(cases.size(), 1);
  EXPECT_EQ(cases[0]["verdict"], "slower");
  EXPECT_NEAR(cases[0]["ratio"], 1.5, 1e-6);
}

// Every call takes milliseconds: Futhark's statistics on thousands of short ones take seconds.
class RealFuthark : public FutharkTest {
 protected:
  void SetUp() override {
    if (!find_program("futhark")) GTEST_SKIP() << "there is no futhark; see scripts/get-futhark";
  }
};

TEST_F(RealFuthark, TakesEveryKindOfInputAndLeavesNothingBehind) {
  folder.write("lib/spin.fut",
               "def spin (x: f64) = loop x for _i < 1000000 do f64.sqrt (x * x + 0.0)\n");
  folder.write("my app/data/two.in", "[1.0, 2.0]");
  folder.write("my app/sum.out", "3.0");
  folder.write("my app/three.in", "[1.0, 2.0, 3.0]");
  folder.write("my app/p.fut", R"(-- ==
-- input @ data/two.in output @ sum.out
-- script input { ramp 4i64 } output { 6.0 }
-- script input { $loaddata "three.in" } output { 6.0 }
-- random input { [5]f64 } auto output
-- "untrue" input { [1.0] } output { 2.0 }
-- input { empty([0]f64) } auto output
import "../lib/spin"
entry ramp (n: i64) = map f64.i64 (iota n)
def main (xs: []f64) = spin (xs[0] + f64.sum xs[1:])
)");
  const auto before = users_files();
  const Json results = json_of("paceline run 'my app/p.fut' -b multicore --once", 1)["results"];
  ASSERT_EQ(results.size(), 6);
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(results[i]["verified"], true) << results[i];
    EXPECT_GT(results[i]["metrics"][0]["value"], 0);
  }
  EXPECT_EQ(results[0]["params"], Json({{"dataset", "data/two.in"}}));
  EXPECT_EQ(results[3]["params"], Json({{"arg0", 5}}));
  EXPECT_EQ(results[4]["status"], "wrong");
  EXPECT_THAT(results[5]["message"].get<std::string>(), HasSubstr("out of bounds"));
  EXPECT_EQ(users_files(), before);
}

TEST_F(RealFuthark, TheExampleVerifiesOnIspc) {
  if (!find_program("ispc")) GTEST_SKIP() << "there is no ispc; see scripts/get-futhark";
  const Json results = json_of("paceline run " + shell_line({source_file("examples/roots.fut")}) +
                               " -b c,ispc -p arg1=4M --entry by_power --once")["results"];
  ASSERT_EQ(results.size(), 2);
  for (const Json& result : results) EXPECT_EQ(result["verified"], true) << result;
}

TEST_F(RealFuthark, GivesSneakersCsv) {
  fs::copy(source_file("examples/roots.fut"), folder.path());
  EXPECT_THAT(output_of("paceline sneaker -k 1 -b c roots.fut -- -e by_power -r 2 "
                        "--no-convergence-phase"),
              testing::MatchesRegex("n,c\n1000000,[0-9]+\n4000000,[0-9]+\n"));
  EXPECT_THAT(users_files(), testing::ElementsAre("result-c.bench", "roots.fut"));
  EXPECT_THAT(read_file(folder.path() / "result-c.bench"), HasSubstr("\nroots.fut:by_power"));
}

}  // namespace
}  // namespace paceline::test

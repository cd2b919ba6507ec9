#include "support/futhark_test.hpp"

namespace paceline::test {
namespace {

class Sneaker : public FutharkTest {
 protected:
  Sneaker() { folder.write("p.fut", "-- ==\n-- input { 2f32 100i64 }\n"); }

  static std::string row(const std::string& dataset, int microseconds) {
    return fmt::format("{}: {:10}\u03bcs (95% CI: [       1.0,        2.0])\n", dataset,
                       microseconds);
  }

  void write_bench(const std::string& name, const std::string& text) const {
    folder.write("result-" + name + ".bench", "A CPU with 4 cores\nBackend: c\n\n" + text);
  }

  std::string csv_of(const std::string& options) const {
    return output_of("paceline sneaker --skip-benchmarks " + options);
  }
};

TEST_F(Sneaker, WritesAResultFileForEachBackEndAndPrintsTheCsv) {
  EXPECT_EQ(output_of(faked() + "sneaker other.fut -k 1 p.fut -b c,multicore -- -r 3"),
            "n,c,multicore\n100,10,90\n");
  EXPECT_THAT(futhark_calls(), HasSubstr("bench --backend=multicore -r 3 /"));
  EXPECT_THAT(read_file(folder.path() / "result-c.bench"),
              testing::ContainsRegex(" with [0-9]+ cores\nBackend: c\nCompiling p.fut...\n"));
  EXPECT_THAT(users_files(),
              testing::ElementsAre("p.fut", "result-c.bench", "result-multicore.bench"));
}

TEST_F(Sneaker, ShowsProgressAndCsvAsItsFlagsSay) {
  const std::string run = faked() + "sneaker p.fut --backend c ";
  EXPECT_EQ(output_of(run + "-v --skip-csv"), "Running benchmarks with 'c' backend...\n");
  EXPECT_EQ(output_of(run + "--verbose --quiet"), "n,c\n2.0,10\n");
  EXPECT_EQ(output_of(run + "--csv out.csv"), "");
  EXPECT_EQ(read_file(folder.path() / "out.csv"), "n,c\n2.0,10\n");
}

TEST_F(Sneaker, GoesOnPastABackEndThatFails) {
  const Finished finished = shell(faked() + "sneaker p.fut -b opencl,c");
  EXPECT_EQ(finished.exit.code, 1);
  EXPECT_EQ(finished.output, "n,opencl,c\n2.0,,10\n");
  EXPECT_THAT(finished.errors, HasSubstr("no platform"));
}

TEST_F(Sneaker, NamesTheCauseOfAFailedBuild) {
  EXPECT_THAT(shell(faked() + "sneaker p.fut -b cuda").errors,
              HasSubstr("on cuda: /usr/bin/ld: cannot find -lcuda; see result-cuda.bench"));
}

TEST_F(Sneaker, AnswersToALinkOfItsName) {
  fs::create_symlink(PACELINE_PROGRAM, folder.path() / "sneaker");
  write_bench("c", "p.fut:\n" + row("#0 (\"5i32\")", 7));
  EXPECT_EQ(output_of("./sneaker --skip-benchmarks"), "n,c,ispc,multicore,opencl\n5,7,,,\n");
  EXPECT_THAT(output_of("./sneaker -h"), HasSubstr("--skip-csv"));
}

TEST_F(Sneaker, JoinsRenamedFilesByDataSet) {
  write_bench("old", "a.fut:\n" + row("#0 (\"10i64\")", 1) + row("#1 (\"20i64\")", 2));
  write_bench("new", "b.fut:f:\n" + row("#0 (\"20i64\")", 4) + row("#1 (\"30i64\")", 6));
  EXPECT_EQ(csv_of("-b old,new"), "n,old,new\n10,1,\n20,2,4\n30,,6\n");
}

TEST_F(Sneaker, AddsAColumnForSeveralEntryPoints) {
  write_bench("c", "p.fut:f:\n" + row("#0 (\"1i64\")", 1) + "p.fut:\n" + row("#0 (\"1i64\")", 2));
  write_bench("gpu", "p.fut:\n" + row("#0 (\"1i64\")", 3));
  EXPECT_EQ(csv_of("-b c,gpu"), "entry,n,c,gpu\nf,1,1,\nmain,1,2,3\n");
}

TEST_F(Sneaker, FindsNInEveryKindOfDataSet) {
  write_bench("c", "p.fut:\n" + row("#0 (\"1u8 -1.0e-2f32\")", 1) +
                       row("#1 (\"true [1i32, 2i32]\")", 2) + row("3i32 [4][8]f32", 3) +
                       "#3 (\"1u8 9u32\"): \nError: no\n" + row("=a, \"b\"", 5));
  EXPECT_EQ(csv_of("-b c -k 1"), "n,c\n-1.0e-2,1\n2,2\n32,3\n9,\n\"'=a, \"\"b\"\"\",5\n");
}

TEST_F(Sneaker, RefusesBadUsageAndKeepsEarlierResults) {
  write_bench("c", "p.fut:\n" + row("#0 (\"5i32\")", 7));
  const std::string sneaker = faked() + "sneaker -b c ";
  EXPECT_THAT(refusal_of(sneaker + "p.fut extra"), HasSubstr("Unknown argument \"extra\""));
  EXPECT_THAT(refusal_of(sneaker), HasSubstr("needs a .fut file"));
  EXPECT_THAT(refusal_of(sneaker + "gone.fut"), HasSubstr("gone.fut"));
  EXPECT_THAT(refusal_of(sneaker + "p.fut -k x"), HasSubstr("whole number"));
  EXPECT_THAT(refusal_of(sneaker + "--skip-benchmarks -k 1"), HasSubstr("has 1 argument"));
  EXPECT_EQ(csv_of("-b c"), "n,c\n5,7\n");
}

}  // namespace
}  // namespace paceline::test

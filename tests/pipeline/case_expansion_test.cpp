#include "pipeline/resolving.hpp"

namespace paceline::test {
namespace {

using Expansion = Resolving;

constexpr const char* one_row = "stream/triad/n=8/type=f32";

TEST_F(Expansion, EachValueOfAParameterIsACaseOnEachChosenBackEnd) {
  EXPECT_THAT(cases_of({.whats = {"stream/triad/type=f32"},
                        .backends = {"serial:portable,cuda:portable"},
                        .params = {"n=4,8"}}),
              ElementsAre("stream/triad/n=4/type=f32@serial", "stream/triad/n=8/type=f32@serial",
                          "stream/triad/n=4/type=f32@cuda", "stream/triad/n=8/type=f32@cuda"));
}

TEST_F(Expansion, ABackEndTakesItsVariantsAndACasesNameOnlyItself) {
  const std::string row = one_row;

  EXPECT_THAT(cases_of({.whats = {row}, .backends = {"omp"}}),
              testing::IsSupersetOf({row + "@omp", row + "@omp:tuned"}));
  EXPECT_THAT(cases_of({.whats = {row + "@omp"}}), ElementsAre(row + "@omp"));
  EXPECT_THAT(cases_of({.whats = {row}, .backends = {"omp"}, .variant = "tuned"}),
              ElementsAre(row + "@omp:tuned"));
}

TEST_F(Expansion, ACaseThatIsNamedTwiceIsThereOnce) {
  const std::string name = std::string(one_row) + "@serial";

  EXPECT_THAT(cases_of({.whats = {name, name}}), ElementsAre(name));
}

TEST_F(Expansion, ThreadsReachOnlyBackEndsThatHaveThemAndAColdCacheAll) {
  EXPECT_THAT(cases_of({.whats = {one_row},
                        .backends = {"serial:portable,omp:portable"},
                        .threads = "1,2",
                        .cache = "cold"}),
              ElementsAre("stream/triad/cache=cold/n=8/type=f32@serial",
                          "stream/triad/cache=cold/n=8/threads=1/type=f32@omp",
                          "stream/triad/cache=cold/n=8/threads=2/type=f32@omp"));
}

TEST_F(Expansion, FiltersKeepCasesAndExcludesDropThem) {
  EXPECT_THAT(cases_of({.whats = {"stream/triad/type=f32@serial"},
                        .params = {"n=1..4:1"},
                        .filters = {"n=[123]"},
                        .excludes = {"n=2"}}),
              ElementsAre("stream/triad/n=1/type=f32@serial", "stream/triad/n=3/type=f32@serial"));
}

TEST_F(Expansion, ACommandIsOneCaseAndSaysWhatDoesNotReachIt) {
  EXPECT_THAT(cases_of({.whats = {"sleep 0"}, .driver = "command", .threads = "2"}),
              ElementsAre("sleep 0@command"));
  EXPECT_THAT(notes, ElementsAre(HasSubstr("--cache and --threads do not reach sleep 0")));
}

TEST_F(Expansion, AFutharkProgramHasACaseForEachDataSetAndBackEndsOfItsOwn) {
  folder.write("prog.fut", two_entry_program);

  EXPECT_THAT(cases_of({.whats = {"prog.fut"}, .backends = {"c"}, .entry = "double"}),
              ElementsAre("prog.fut:double/arg0=10@c", "prog.fut:double/arg0=20@c"));
  EXPECT_THAT(
      cases_of({.whats = {"./prog.fut/arg0=20"}, .backends = {"c,multicore"}, .threads = "2"}),
      ElementsAre("prog.fut/arg0=20@c", "prog.fut/arg0=20/threads=2@multicore"));
  EXPECT_THAT(refusal_of({.whats = {"prog.fut"}, .backends = {"mulitcore"}}),
              HasSubstr("there are c, multicore"));
  EXPECT_THAT(refusal_of({.whats = {one_row}, .backends = {"multicore"}}),
              HasSubstr("there are serial, omp"));
}

TEST_F(Expansion, AChoiceThatFitsNothingIsRefused) {
  EXPECT_THAT(refusal_of({.whats = {one_row}, .params = {"m=1"}}), HasSubstr("\"m\""));
  EXPECT_THAT(refusal_of({.whats = {one_row}, .threads = "0"}), HasSubstr("from 1 to 4096"));
  EXPECT_THAT(refusal_of({.whats = {one_row}, .backends = {"serial:fastest"}}),
              HasSubstr("nothing in it runs on serial:fastest"));
  EXPECT_THAT(refusal_of({.whats = {one_row}, .backends = {"gbench"}}),
              HasSubstr("nothing in it runs on gbench"));
  EXPECT_THAT(refusal_of({.whats = {one_row}, .variant = "fastest"}),
              HasSubstr("the options leave no case"));
}

}  // namespace
}  // namespace paceline::test

// From what users type to the cases that run: sweeps, selectors, columns, filters and parameters.
#include <gmock/gmock.h>

#include "suite/selector.hpp"
#include "suite/sweep.hpp"
#include "support/sample_records.hpp"

namespace paceline {
namespace {

using test::user_error_of;
using testing::HasSubstr;
using testing::StartsWith;

std::string swept(const std::string& text) {
  Strings words;
  for (const Value& value : parse_sweep("n", text)) words.push_back(to_string(value));
  return join(words, " ");
}

TEST(Sweep, ListsTakeSuffixesAndBlanksAndCountRepeatsOnce) {
  EXPECT_EQ(swept("1k, 1000,1e3 ,1.1K,2 Mi,3G"), "1000 1100 2097152 3000000000");
  EXPECT_EQ(parse_sweep("n", "9007199254740993,0.5,f32,../x,5m"),
            (Values{9007199254740993, 0.5, "f32", "../x", "5m"}));
}

TEST(Sweep, RangesAddOrMultiplyAndKeepTheirEnd) {
  EXPECT_EQ(swept("1..3,4..14:4"), "1 2 3 4 8 12");
  EXPECT_EQ(swept("1Ki..16Ki:x4"), "1024 4096 16384");
  EXPECT_EQ(swept("1..1000:x10"), "1 10 100 1000");
  EXPECT_EQ(swept("1..4:x1.5"), "1 2 3");
  EXPECT_EQ(swept("-0.3..0.3:0.1"), "-0.3 -0.2 -0.1 0 0.1 0.2 0.3");
  EXPECT_EQ(swept("-0.9..0:0.3"), "-0.9 -0.6 -0.3 0");
}

TEST(Sweep, AMalformedOneIsRefusedByName) {
  for (const std::string text :
       {"", "1,,2", "1..", "..4", "a..b", "1...4", "4..1", "1..4:", "1..4:0", "1..4:-1", "1..4:x1",
        "0..4:x2", "1..inf", "1,000,000"}) {
    EXPECT_THAT(user_error_of([&] { swept(text); }), StartsWith("n=" + text + ": "));
  }
  EXPECT_THAT(user_error_of([] { parse_axes({"1000"}); }), HasSubstr("write NAME=VALUES"));
}

TEST(Sweep, OverAMillionCasesAreRefusedBeforeTheyAreMade) {
  for (const char* text : {"0..1M", "1..1e18", "1..2:1e-300", "1..1T:x1.0000001"}) {
    EXPECT_THAT(user_error_of([&] { swept(text); }), HasSubstr("the limit is a million"));
  }
  const Axes axes = parse_axes({"a=1..1k", "b=1..1k", "c=1..1k"});
  EXPECT_THAT(user_error_of([&] { combinations(axes); }), HasSubstr("the limit is a million"));
  EXPECT_NO_THROW(check_case_count(1e6));
}

TEST(Sweep, ARepeatedNameAddsValuesAndTheLastNameVariesFastest) {
  const std::vector<Params> all = combinations(parse_axes({"a=1", "b=x,y", "a=2"}));
  ASSERT_EQ(all.size(), 4);
  EXPECT_EQ(all[1], (Params{{"a", 1}, {"b", "y"}}));
  EXPECT_EQ(combinations({}).size(), 1);
}

TEST(Selectors, ANameSelectsWholePartsInAnyLetterCase) {
  for (const char* text : {"all", "stream", "Stream/", "stream/TRIAD"}) {
    EXPECT_TRUE(parse_selector(text).selects("stream/triad")) << text;
  }
  EXPECT_FALSE(parse_selector("stream/tri").selects("stream/triad"));
}

TEST(Selectors, ACasesNameSelectsThatCase) {
  const CaseId id{"s/b", {{"file", "in/a.txt"}, {"n", 1000}}, "omp"};
  const Selector selector = parse_selector(id.name());
  EXPECT_EQ(selector.name, "s/b");
  EXPECT_EQ(combinations(selector.params), std::vector{id.params});
  EXPECT_EQ(selector.column, (Column{"omp", "portable"}));
}

TEST(ColumnChoice, ABareBackEndCoversItsVariants) {
  const Columns choice = parse_columns({"OMP, cuda:Tuned", "serial"});
  EXPECT_TRUE(is_chosen(choice, {"omp", "tuned"}));
  EXPECT_TRUE(is_chosen(choice, {"cuda", "tuned"}));
  EXPECT_FALSE(is_chosen(choice, {"cuda", "portable"}));
  EXPECT_FALSE(is_chosen(choice, {"omp-target", "portable"}));
  EXPECT_TRUE(is_chosen({}, {"opencl", "portable"}));
  for (const char* text : {"", "omp:", ":tuned", "a:b:c"}) {
    EXPECT_THAT(user_error_of([&] { parse_column(text); }), HasSubstr("is no back end"));
  }
}

std::string filtered(const Strings& filters, const Strings& excludes = {}) {
  const std::vector<CaseId> cases{{"f/1", {}, "gbench"},         {"f/16", {}, "gbench"},
                                  {"g<a+b>(,", {}, "gbench"},    {"triad", {{"n", 1}}, "omp"},
                                  {"triad", {{"n", 1}}, "cuda"}, {"triad", {{"n", 16}}, "omp"}};
  std::string marks;
  for (const bool passes : passes_filters(cases, filters, excludes)) marks += passes ? 'x' : '.';
  return marks;
}

TEST(CaseFilter, AnExactNameSelectsOnlyItself) {
  EXPECT_EQ(filtered({"f/1"}), "x.....");
  EXPECT_EQ(filtered({"g<a+b>(,"}), "..x...");
  EXPECT_EQ(filtered({"triad/n=1"}), "...xx.");
  EXPECT_EQ(filtered({"triad/n=1@omp"}), "...x..");
  EXPECT_EQ(filtered({}, {"f/1"}), ".xxxxx");
}

TEST(CaseFilter, ExpressionsAddUpAndExclusionsWin) {
  EXPECT_EQ(filtered({"16$", "@cuda"}), ".x..xx");
  EXPECT_EQ(filtered({"triad"}, {"cuda", "unknown"}), "...x.x");
}

TEST(CaseFilter, NothingLeftIsRefusedWithTheNearestNames) {
  EXPECT_THAT(user_error_of([] { filtered({"traid"}); }), HasSubstr("the nearest are triad/n=1, "));
  EXPECT_THAT(user_error_of([] { filtered({}, {"."}); }), HasSubstr("leaves no case"));
  EXPECT_THAT(user_error_of([] { filtered({"f("}); }), HasSubstr("nor a regular expression"));
}

std::string rows_for(const Strings& settings, const std::string& size = "") {
  const BenchmarkInfo info{.params = {{"i", {1}}, {"j", {2}}, {"type", {"f32"}}},
                           .sizes = {{"Large", {{"i", {80}}, {"j", {90}}}}},
                           .aliases = {{"n", {"i", "j"}}}};
  const ParamChoice choice{size, parse_axes(settings)};
  check_choice({&info}, choice, "b.cpp");
  Strings rows;
  for (const Params& params : expand_axes(info, chosen_axes(info, choice))) {
    rows.push_back(CaseId{.params = params}.row());
  }
  return join(rows, " ");
}

TEST(ParameterChoice, AParameterBeatsAnAliasWhichBeatsASize) {
  EXPECT_EQ(rows_for({}), "/i=1/j=2/type=f32");
  EXPECT_EQ(rows_for({}, "LARGE"), "/i=80/j=90/type=f32");
  EXPECT_EQ(rows_for({"n=4,5"}, "large"), "/i=4/j=4/type=f32 /i=5/j=5/type=f32");
  EXPECT_EQ(rows_for({"n=4", "j=7"}, "large"), "/i=4/j=7/type=f32");
}

TEST(ParameterChoice, ATypeRunsOnceUnderAnyOfItsNames) {
  EXPECT_EQ(rows_for({"type=Float,f32"}), "/i=1/j=2/type=f32");
}

TEST(ParameterChoice, WhatTheBenchmarkLacksIsRefusedWithWhatItHas) {
  EXPECT_EQ(user_error_of([] { rows_for({"size=1"}); }),
            "b.cpp: no parameter \"size\"; it has i, j, n, type");
  EXPECT_EQ(user_error_of([] { rows_for({}, "huge"); }), "b.cpp: no size \"huge\"; it has large");
  EXPECT_EQ(user_error_of([] { rows_for({"type=f16"}); }), "b.cpp: no type \"f16\"; it has f32");
  EXPECT_THAT(user_error_of([] { rows_for({"i=4kb"}); }), StartsWith("i=4kb: that is no number"));
  EXPECT_THAT(user_error_of([] { rows_for({"n=big"}); }), StartsWith("n=big: that is no number"));
}

}  // namespace
}  // namespace paceline

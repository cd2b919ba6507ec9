#include <gmock/gmock.h>

#include "patterns/pattern.hpp"
#include "support/sample_records.hpp"

namespace paceline {
namespace {

using testing::HasSubstr;

TEST(Pattern, SearchesOrMatchesAsAWhole) {
  const Pattern pattern(R"((\w+)=(\d)?)");
  EXPECT_EQ(pattern.group_count(), 2);
  EXPECT_TRUE(pattern.is_found_in("- n=1"));
  EXPECT_FALSE(pattern.matches("- n=1"));
  EXPECT_EQ(pattern.first_in("- n=1"), (Pattern::Groups{"n=1", "n", "1"}));
  EXPECT_EQ(pattern.groups_of("n="), (Pattern::Groups{"n=", "n", ""}));
  EXPECT_TRUE(Pattern("a.\u00b5s").matches("a\xff\u00b5s"));
}

TEST(Pattern, EndsOnNestedRepeatsAndLongTexts) {
  const std::string letters(1'000'000, 'a');
  EXPECT_FALSE(Pattern("(.*)*x$").is_found_in(letters));
  EXPECT_TRUE(Pattern("(a.*)@").first_in(letters + "@").has_value());
}

TEST(Pattern, SaysWhatToWriteForTheSyntaxOfOtherEngines) {
  const auto error = [](const char* text) {
    return test::user_error_of([&] { return Pattern(text); });
  };
  for (const char* text : {"a(?=b)", "^(?!slow)", "(?<=a)b"}) {
    EXPECT_THAT(error(text), HasSubstr("no look-ahead")) << text;
  }
  EXPECT_THAT(error(R"((a)\1)"), HasSubstr("no back-references"));
  EXPECT_THAT(error("\\u00b5s"), HasSubstr("the character itself"));
  EXPECT_THAT(error("f("), HasSubstr("missing )"));
}

std::string_view longer_number(std::string_view expression, std::string_view line) {
  const Pattern pattern(expression);
  return number_around(pattern.first_in(line).value_or(Pattern::Groups()).at(1), line, pattern);
}

TEST(PartialNumber, IsFoundAtEitherEnd) {
  for (const std::string number :
       {"1,250.5", "1.250,5", "1'250", "1_250", "1\u202f250", "1e-05", "2.5E+3", "1:23.5", "1m23.5",
        "1m 23.5", "1\u2019250", "1,250,000"}) {
    EXPECT_EQ(longer_number("([0-9.]+) ms", "took " + number + " ms").size(), number.size());
    EXPECT_EQ(longer_number("took ([0-9.]+)", "took " + number + " ms").size(), number.size());
  }
  EXPECT_EQ(longer_number(R"((\d+) ms)", "took 12.5 ms"), "12.5");
  EXPECT_EQ(longer_number(R"(took (\d+)\b)", "took 12.5 ms"), "12.5");
  EXPECT_EQ(longer_number(".*([0-9.]+) ms", "took 250.5 ms"), "250.5");
  EXPECT_EQ(longer_number(".*?([0-9.]+) ms", "took 1,250.5 ms"), "1,250.5");
  EXPECT_EQ(longer_number(R"((\d+) ms)", "took .5 ms"), ".5");
  EXPECT_EQ(longer_number("([0-9.]+) ms", "t=-5 ms"), "-5");
  EXPECT_EQ(longer_number("([0-9.]+) ms", "t=\u22125 ms"), "\u22125");
  EXPECT_EQ(longer_number("([0-9.]+) ms", "t=0x1F5 ms"), "0x1F5");
  EXPECT_EQ(longer_number("t=([0-9.]+)", "t=1.5k ops"), "1.5k");
  EXPECT_EQ(longer_number("t=([0-9.]+)k", "t=1.5k ops"), "");
}

TEST(PartialNumber, MayBeGroupedByBlanksWhereOneValueIsExpected) {
  for (const std::string number : {"1 250.5", "12 250", "1 250 000", "1 250 500.25"}) {
    for (const std::string label :
         {"took ", "Sorting: ", "time=", "run 3 in ", "", "sort -> ", "gemm "}) {
      const std::string line = label + number + " ms";
      EXPECT_EQ(longer_number("([0-9.]+) ms", line), number) << line;
      EXPECT_EQ(longer_number(label + "([0-9.]+)", line), number) << line;
    }
  }
  EXPECT_EQ(longer_number("([0-9.]+) ms", "sort 1 050.5 ms"), "1 050.5");
  EXPECT_EQ(longer_number("([0-9.]+) ms", "time (wall) 1 250.5 ms"), "1 250.5");
  EXPECT_EQ(longer_number("took ([0-9. ]+) ms", "took 1 250.5 ms"), "");
  EXPECT_EQ(longer_number(R"(\d ([0-9.]+) ms)", "sort: 1 250.5 ms"), "");
}

TEST(PartialNumber, IsNotAValueAfterAnIndexOrInAColumn) {
  for (const char* line :
       {"run 1 250.5 ms", "gemm 1024 250.5 ms", "n=8 250.5 ms", "1024 128 250.5 ms",
        "threads: 8 250.5 ms", "sort: 1024 250.5 ms", "sort: 8  250.5 ms", "sort: 8 25.5 ms",
        "sort: 4 8 250.5 ms", "took 1.5 250.5 ms", "sort/128 250.5 ms", "#3 250.5 ms"}) {
    EXPECT_EQ(longer_number("([0-9.]+) ms", line), "") << line;
  }
  EXPECT_EQ(longer_number("times: ([0-9.]+)", "times: 120 130 95"), "");
}

TEST(PartialNumber, IsNotOneThatStandsBesideAnotherOrBesideAWord) {
  for (const char* line : {"8 25.5 ms", "8, 250.5 ms", "f32,250.5 ms", "worker1:250 ms", "run-5 ms",
                           "took 5 ms,6 ms", "sum5 ms", "8 - 5 ms"}) {
    EXPECT_EQ(longer_number("([0-9.]+) ms", line), "") << line;
  }
  EXPECT_EQ(longer_number(R"((\d+) ms)", "working...5 ms"), "");
  EXPECT_EQ(longer_number("took ([0-9.]+)", "took 5ms, 6 items"), "");
}

TEST(PartialNumber, EndsAtASeparatorThatThePatternAsksFor) {
  EXPECT_EQ(longer_number(R"(^a,\d+,([0-9.]+),)", "a,1,250.5,3"), "");
  EXPECT_EQ(longer_number("^[^,]*,([^,]*)", "8,1,250"), "");
}

}  // namespace
}  // namespace paceline

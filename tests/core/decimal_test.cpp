#include "paceline/decimal.hpp"

#include <gtest/gtest.h>

namespace paceline::detail {
namespace {

TEST(DecimalNumber, IsReadToTheLastBit) {
  EXPECT_EQ(decimal_number("0.1"), 0.1);
  EXPECT_EQ(decimal_number("-2.5E+3"), -2500);
  EXPECT_EQ(decimal_number("4.9e-324"), 4.9e-324);
  EXPECT_EQ(decimal_number(std::string_view("125").substr(0, 2)), 12);
}

TEST(DecimalNumber, IsAllOfTheTextAndWithinRange) {
  for (const char* text : {"", " 1", "1 ", "+1", "1,5", "0x10", "1e999", "1e-999", "-", "1e"})
    EXPECT_EQ(decimal_number(text), std::nullopt) << text;
  EXPECT_EQ(decimal_number(std::string_view("1\0002", 3)), std::nullopt);
}

}  // namespace
}  // namespace paceline::detail

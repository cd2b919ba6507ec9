#include "model/units.hpp"

#include <gtest/gtest.h>

namespace paceline {
namespace {

TEST(Units, TimesConvertHoweverMicrosecondsAreWritten) {
  for (const char* micro : {"us", "\u00b5s", "\u03bcs"}) {
    EXPECT_DOUBLE_EQ(conversion_factor("ms", micro).value(), 1000);
  }
  EXPECT_DOUBLE_EQ(conversion_factor("ns", "s").value(), 1e-9);
}

TEST(Units, DecimalAndBinaryPrefixesDiffer) {
  EXPECT_DOUBLE_EQ(conversion_factor("GiB/s", "GB/s").value(), 1.073741824);
  EXPECT_DOUBLE_EQ(conversion_factor("kB", "bytes").value(), 1000);
}

TEST(Units, BothPartsOfAQuotientConvert) {
  EXPECT_DOUBLE_EQ(conversion_factor("B/ns", "GB/s").value(), 1);
  EXPECT_DOUBLE_EQ(conversion_factor("M keys/sec", "keys/s").value(), 1e6);
  EXPECT_DOUBLE_EQ(conversion_factor("token/ms", "token/s").value(), 1000);
  EXPECT_DOUBLE_EQ(conversion_factor("TFLOPS", "GFLOP/s").value(), 1000);
}

TEST(Units, AnUnknownUnitConvertsOnlyToItself) {
  EXPECT_EQ(conversion_factor("MMS/CTT", "MMS/CTT"), 1);
  EXPECT_EQ(conversion_factor("MMS/CTT", "MS/CTT"), std::nullopt);
}

TEST(Units, DifferentOrAmbiguousUnitsAreRefused) {
  EXPECT_EQ(conversion_factor("ms", "instr"), std::nullopt);
  EXPECT_EQ(conversion_factor("s", ""), std::nullopt);
  EXPECT_EQ(conversion_factor("GB", "GB/s"), std::nullopt);
  EXPECT_EQ(conversion_factor("Gb/s", "GB/s"), std::nullopt);
  EXPECT_EQ(conversion_factor("KB", "B"), std::nullopt);
}

TEST(Units, TimesAndRatesInvolveTime) {
  EXPECT_TRUE(involves_time("ns"));
  EXPECT_TRUE(involves_time("GB/s"));
  EXPECT_FALSE(involves_time("B"));
}

}  // namespace
}  // namespace paceline

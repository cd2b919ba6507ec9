#include "core/options.hpp"

#include <gmock/gmock.h>

namespace paceline::detail {
namespace {

TEST(Options, FieldsAreReadAsTheirTypes) {
  const Options options(Request({"open", "p.n=4", "seed=18446744073709551615", "once=1", "audit=0",
                                 "batch_seconds=2.5e-3", "state=new-inputs"}));
  EXPECT_THAT(options.params, testing::ElementsAre(testing::Pair("n", "4")));
  EXPECT_EQ(options.seed, ~std::uint64_t{0});
  EXPECT_TRUE(options.once);
  EXPECT_FALSE(options.audit);
  EXPECT_EQ(options.batch_seconds, 2.5e-3);
  EXPECT_EQ(options.method.state, State::new_inputs);
  EXPECT_THAT(options.unknown(), testing::IsEmpty());
}

TEST(Options, OneThatIsAbsentOrNoNumberHasItsDefault) {
  const Options options(Request({"open", "batch_seconds=many"}));
  EXPECT_EQ(options.batch_seconds, 1e-3);
  EXPECT_TRUE(options.is_first_process);
  EXPECT_FALSE(options.absolute);
}

TEST(Options, UnknownOnesAreListed) {
  EXPECT_THAT(Options(Request({"open", "colour=red", "once=1"})).unknown(),
              testing::ElementsAre("colour"));
}

}  // namespace
}  // namespace paceline::detail

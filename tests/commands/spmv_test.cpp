// spmv's generated matrices, in each layout that needs no GPU.
#include "support/command_test.hpp"

namespace paceline::test {
namespace {

using SparseProduct = CommandTest;

TEST_F(SparseProduct, EigenAndThePortableKernelVerifyOnBothMatrices) {
  const Json run = json_of(
      "paceline run parboil/spmv/n=2 parboil/spmv/n=3001 parboil/spmv/graph=3001 "
      "-b serial,serial:vendor,omp:vendor --once");
  EXPECT_EQ(run["results"].size(), 3 * 4 * 2);  // `serial` has `tuned` too
  for (const Json& result : run["results"]) EXPECT_EQ(result["verified"], true) << result;
}

}  // namespace
}  // namespace paceline::test

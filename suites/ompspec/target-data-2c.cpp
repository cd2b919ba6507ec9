// OMPSpec's target-data-2c: two products add into an array that stays on the device between them.
#include "two_products.hpp"

template <typename Real>
void accumulate(paceline::Case& c) {
  paceline::suites::TwoProducts<Real>(c).run_on_device(c);
}

PACELINE_BENCHMARK(accumulate, float, double)
    .name("target-data-2c")
    .about("p = a * b, then p += c * d, with the transfers")
    .PRODUCT_SIZES;

// OMPSpec's target-data-1c: p = a·b inside a data region. The arrays are on the device already, so
// their transfers are timed apart.
#include "../common/products.hpp"

template <typename Real>
void in_data_region(paceline::Case& c) {
  c.run(paceline::suites::one_product<Real>(c));
}

PACELINE_BENCHMARK(in_data_region, float, double)
    .name("target-data-1c")
    .about("p = a * b, on arrays that are on the device")
    .PRODUCT_SIZES;

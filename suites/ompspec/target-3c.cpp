// OMPSpec's target-3c: p = a·b in a plain target region, which moves its own arrays. So the upload
// and the download are part of the time.
#include "../common/products.hpp"

template <typename Real>
void plain_region(paceline::Case& c) {
  c.run_with_transfers(paceline::suites::one_product<Real>(c));
}

PACELINE_BENCHMARK(plain_region, float, double)
    .name("target-3c")
    .about("p = a * b, with its transfers")
    .PRODUCT_SIZES;

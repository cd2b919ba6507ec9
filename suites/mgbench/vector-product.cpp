// mgBench's vector-product: p = a·b, element by element.
#include "../common/products.hpp"

template <typename Real>
void vector_product(paceline::Case& c) {
  c.run(paceline::suites::one_product<Real>(c));
}

PACELINE_BENCHMARK(vector_product, float, double)
    .name("vector-product")
    .about("p = a * b, element by element")
    .PRODUCT_SIZES;

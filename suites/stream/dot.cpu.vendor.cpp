// OpenBLAS's dot product.
#include <paceline/variant.hpp>

#include "openblas.hpp"

namespace paceline::suites {
namespace {

// Pieces are added in double, so that a long float sum does not stall.
template <typename Real, auto BlasDot>
void dot(long n, Real* result, const Real* x, const Real* y) {
  *result = sum_of_shares<Real>(n, [=](long begin, long count) {
    double total = 0;
    for_pieces(begin, count, 1L << 20,
               [&](long at, blasint length) { total += BlasDot(length, x + at, 1, y + at, 1); });
    return total;
  });
}

PACELINE_REPLACE(Dot, dot<float, cblas_sdot>, dot<double, cblas_ddot>);

}  // namespace
}  // namespace paceline::suites

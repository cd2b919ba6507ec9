// OpenBLAS's copy.
#include <paceline/variant.hpp>

#include "openblas.hpp"

namespace paceline::suites {
namespace {

template <typename Real, auto BlasCopy>
void copy(long n, const Real* x, Real* y) {
  for_shares<Real>(n, [=](long begin, long count) {
    for_pieces(begin, count, 1L << 30,
               [=](long at, blasint length) { BlasCopy(length, x + at, 1, y + at, 1); });
  });
}

PACELINE_REPLACE(Copy, copy<float, cblas_scopy>, copy<double, cblas_dcopy>);

}  // namespace
}  // namespace paceline::suites

// The operands of A·x and Aᵀ·y, as tuned code passes them around.
#pragma once

namespace paceline::suites {

// ax = A·x and aty += Aᵀ·y, for a row-major A. Where y is null, ax stands for it.
template <typename Real>
struct BothProducts {
  long rows;
  long columns;
  const Real* a;
  const Real* x;
  const Real* y;
  Real* ax;
  Real* aty;
};

}  // namespace paceline::suites

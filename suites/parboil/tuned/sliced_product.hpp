// The operands of spmv, as tuned CPU code passes them around. spmv.cpp describes their layout.
#pragma once

namespace paceline::suites {

inline constexpr long slice_rows = 32;
inline constexpr long window_rows = 32 * 1024L;

template <typename Real>
struct SlicedProduct {
  long slices;
  const long* starts;
  const int* rows;
  const int* columns;
  const Real* values;
  const Real* x;
  Real* y;
};

}  // namespace paceline::suites

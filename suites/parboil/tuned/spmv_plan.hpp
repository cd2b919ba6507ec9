// For spmv variants that store the matrix in a way of their own. They study it once, before any
// call, as sparse libraries do.
#pragma once

#include <functional>

#include "../../common/sparse.hpp"

namespace paceline::suites {

template <typename Real>
struct SpmvPlan {
  // In the order in which `multiply` finds their columns and values, with zeros for padding.
  std::vector<Entry> entries;
  std::function<void(const int* columns, const Real* values, const Real* x, Real* y)> multiply;
};

// What such a variant registers as `PlanSpmv`. Each row's entries are sorted by column.
template <typename Real>
using SpmvPlanner = SpmvPlan<Real>(const CompressedRows& matrix, int columns);

}  // namespace paceline::suites

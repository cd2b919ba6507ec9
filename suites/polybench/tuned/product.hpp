// The operands of C = alpha·A·B + beta·C, as tuned code passes them around.
#pragma once

namespace paceline::suites {

// The matrices are row-major. A's rows are `depth` apart; B's and C's are `row_length` apart, so
// that a product may be part of a wider one. Where beta is zero, C is not read.
template <typename Real>
struct Product {
  long rows;
  long columns;
  long row_length;
  long depth;
  Real alpha;
  const Real* a;
  const Real* b;
  Real beta;
  Real* c;
};

// For CPU code, which takes A in any layout: the distances to the next row and the next column.
struct Steps {
  long row;
  long column;
};

}  // namespace paceline::suites

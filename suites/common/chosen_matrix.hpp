// A generated sparse matrix, or the user's file in its place.
#pragma once

#include "matrix_market.hpp"

namespace paceline::suites {

using MatrixGenerator = SparseMatrix(long n, Random random);

// With as many rows as the parameter `name` says.
inline SparseMatrix generated_matrix(Case& c, const std::string& name, MatrixGenerator* generate) {
  const long n = c.param(name, 2);
  if (n > most_rows / 2)
    Case::refuse(name + "=" + c.text(name) + " is too large; the limit is 50M");
  return generate(n, c.random("matrix"));
}

// By the parameter `file` if the case has it, and otherwise by `n`.
inline SparseMatrix chosen_matrix(Case& c, MatrixGenerator* generate) {
  if (c.has("file")) return MatrixMarketReader(c.text("file")).read();
  return generated_matrix(c, "n", generate);
}

}  // namespace paceline::suites

// A generated sparse matrix, or the user's file in its place.
#pragma once

#include "matrix_market.hpp"

namespace paceline::suites {

// By the parameter `file` if the case has it, and otherwise by `n`.
inline SparseMatrix chosen_matrix(Case& c, SparseMatrix (*generate)(long n, Random random)) {
  if (c.has("file")) return MatrixMarketReader(c.text("file")).read();
  const long n = c.param("n", 2);
  if (n > most_rows / 2) Case::refuse("n=" + c.text("n") + " is too large; the limit is 50M");
  return generate(n, c.random("matrix"));
}

}  // namespace paceline::suites

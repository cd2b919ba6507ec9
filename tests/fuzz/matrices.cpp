#include "fuzz/matrices.hpp"

#include <stdexcept>

#include "../../suites/common/matrix_market.hpp"

// The reader needs only this of the harness, which has a main() of its own.
void paceline::Case::refuse(const std::string& reason) {
  throw std::domain_error(reason);
}

namespace paceline::test {

bool accepts_matrix(const std::string& path) {
  suites::SparseMatrix matrix;
  try {
    matrix = suites::MatrixMarketReader(path).read();
  } catch (const std::domain_error&) {
    return false;
  }
  for (const suites::Entry& entry : matrix.entries) {
    const bool is_in_rows = entry.row >= 0 && entry.row < matrix.rows;
    const bool is_in_columns = entry.column >= 0 && entry.column < matrix.columns;
    if (!is_in_rows || !is_in_columns) throw std::logic_error("an entry lies outside the matrix");
  }
  return true;
}

}  // namespace paceline::test

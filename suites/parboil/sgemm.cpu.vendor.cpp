// sgemm through OpenBLAS.
#include "../polybench/vendor/matmul_openblas.hpp"

namespace {

void sgemm(long /*rows*/, long /*columns*/, long m, long n, long depth, const float* a,
           const float* b, float* c) {
  paceline::suites::hand_processors_to_openblas();
  const auto rows = static_cast<blasint>(m);
  const auto columns = static_cast<blasint>(n);
  cblas_sgemm(CblasColMajor, CblasNoTrans, CblasTrans, rows, columns, static_cast<blasint>(depth),
              1, a, rows, b, columns, 0, c, rows);
}

PACELINE_REPLACE(Sgemm, sgemm);

}  // namespace

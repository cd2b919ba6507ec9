// sgemm through the matrix product in Highway. Read by rows, its result is Bᵀ·A.
#include "../polybench/tuned/matmul_cpu.hpp"

namespace {

void sgemm(long /*rows*/, long /*columns*/, long m, long n, long depth, const float* a,
           const float* b, float* c) {
  paceline::suites::multiply_on_team<float>({n, m, m, depth, 1, b, a, 0, c},
                                            {.row = 1, .column = n});
}

PACELINE_REPLACE(Sgemm, sgemm);

}  // namespace

// sgemm through the matrix product in CUDA C++. Read by rows, its result is Bᵀ·A.
#include "../polybench/tuned/matmul_cuda.cuh"

namespace paceline::suites {
namespace {

void sgemm(long /*rows*/, long /*columns*/, long m, long n, long depth, const float* a,
           const float* b, float* c) {
  multiply_f32<Layout::by_columns>({n, m, m, depth, 1, b, a, 0, c});
}

PACELINE_REPLACE(Sgemm, sgemm);

}  // namespace
}  // namespace paceline::suites

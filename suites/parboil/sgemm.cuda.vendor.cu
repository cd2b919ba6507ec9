// sgemm through cuBLAS.
#include "../common/cublas.cuh"

namespace paceline::suites {
namespace {

void sgemm(long /*rows*/, long /*columns*/, long m, long n, long depth, const float* a,
           const float* b, float* c) {
  static const cublasHandle_t handle = open_cublas(CUBLAS_POINTER_MODE_HOST);
  const float one = 1;
  const float zero = 0;
  check(
      cublasSgemm_64(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, n, depth, &one, a, m, b, n, &zero, c, m));
}

PACELINE_REPLACE(Sgemm, sgemm);

}  // namespace
}  // namespace paceline::suites

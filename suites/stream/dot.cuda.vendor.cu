// cuBLAS's dot product.
#include "../common/cublas.cuh"

namespace paceline::suites {
namespace {

template <typename Real, auto BlasDot>
void dot(long n, Real* result, const Real* x, const Real* y) {
  static const cublasHandle_t handle = open_cublas(CUBLAS_POINTER_MODE_DEVICE);
  check(BlasDot(handle, n, x, 1, y, 1, result));
}

PACELINE_REPLACE(Dot, dot<float, cublasSdot_64>, dot<double, cublasDdot_64>);

}  // namespace
}  // namespace paceline::suites

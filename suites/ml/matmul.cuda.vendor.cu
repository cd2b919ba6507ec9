// The matrix product through cuBLAS, with sums in f32.
#include <paceline/narrow_float.hpp>
#include <type_traits>

#include "../common/cublas.cuh"

namespace paceline::suites {
namespace {

template <typename Real>
constexpr cudaDataType data_type = std::is_same_v<Real, f16>    ? CUDA_R_16F
                                   : std::is_same_v<Real, bf16> ? CUDA_R_16BF
                                                                : CUDA_R_32F;

// When cuBLAS splits a sum among blocks, it may otherwise add the parts in the output's type.
cublasHandle_t open_for_f32_sums() {
  const cublasHandle_t handle = open_cublas(CUBLAS_POINTER_MODE_HOST);
  check(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  return handle;
}

// cuBLAS is column-major, so it is given Cᵀ = Bᵀ·Aᵀ.
template <typename Real>
void product(long m, long n, long /*row_length*/, long depth, const Real* a, const Real* b,
             Real* c) {
  static const cublasHandle_t handle = open_for_f32_sums();
  constexpr cudaDataType type = data_type<Real>;
  const float one = 1;
  const float zero = 0;
  check(cublasGemmEx_64(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, depth, &one, b, type, n, a, type,
                        depth, &zero, c, type, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

PACELINE_REPLACE(Product, product<float>, product<f16>, product<bf16>);

}  // namespace
}  // namespace paceline::suites

// Products on tensor cores, in CUDA's own types, with the default tolerance. Link cuBLASLt.
#include <cublasLt.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <optional>
#include <paceline/paceline.hpp>
#include <stdexcept>

namespace {

using paceline::Case;
using paceline::Precision;

template <typename T>
constexpr cudaDataType data_type = CUDA_R_32F;
template <>
constexpr cudaDataType data_type<__half> = CUDA_R_16F;
template <>
constexpr cudaDataType data_type<__nv_bfloat16> = CUDA_R_16BF;
template <>
constexpr cudaDataType data_type<__nv_fp8_e4m3> = CUDA_R_8F_E4M3;

void require(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_NOT_SUPPORTED) Case::skip("cuBLAS has no such product on this GPU");
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasLtGetStatusString(status));
}

constexpr long side = 32;

// z = x times the transpose of y, the one order that cuBLAS has for fp8.
template <typename In, typename Out>
struct Product {
  explicit Product(Case& c)
      : terms(c.param("k")),
        x(c.input<In>("x", side * terms)),
        y(c.input<In>("y", side * terms)),
        z(c.output<Out>("z", side * side).terms(terms)) {
    if (c.text("values") == "signed") x.range(-1, 1);
    c.reference([&] {
      Case::parallel(side * side, [&](long at) {
        double sum = 0;
        for (long k = 0; k < terms; ++k) sum += x[at / side * terms + k] * y[at % side * terms + k];
        z.expected(at) = sum;
      });
    });
  }

  // Without a workspace, cuBLAS does not split a sum, so this is the longest that it makes.
  void run_cublas(Case& c, cublasComputeType_t compute) const {
    const bool has_half_sums = compute == CUBLAS_COMPUTE_16F;
    cublasLtHandle_t library = nullptr;
    cublasLtMatmulDesc_t product = nullptr;
    cublasLtMatrixLayout_t factor = nullptr;
    cublasLtMatrixLayout_t result = nullptr;
    const cublasOperation_t transposed = CUBLAS_OP_T;
    require(cublasLtCreate(&library));
    require(cublasLtMatmulDescCreate(&product, compute, has_half_sums ? CUDA_R_16F : CUDA_R_32F));
    require(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &transposed,
                                           sizeof transposed));
    require(cublasLtMatrixLayoutCreate(&factor, data_type<In>, terms, side, terms));
    require(cublasLtMatrixLayoutCreate(&result, data_type<Out>, side, side, side));
    const float single_one = 1;
    const __half half_one = 1.F;
    const void* one = has_half_sums ? static_cast<const void*>(&half_one) : &single_one;
    const float zero = 0;
    c.run([&] {
      require(cublasLtMatmul(library, product, one, y.data(), factor, x.data(), factor, &zero,
                             z.data(), result, z.data(), result, nullptr, nullptr, 0, c.stream()));
    });
  }

  long terms;
  paceline::Buffer<In> x;
  paceline::Buffer<In> y;
  paceline::Buffer<Out> z;
};

template <typename Sum>
__global__ void multiply(const __nv_bfloat16* x, const __nv_bfloat16* y, __nv_bfloat16* z,
                         long terms) {
  Sum sum = 0.F;
  for (long k = 0; k < terms; ++k) {
    sum += Sum(x[blockIdx.x * terms + k]) * Sum(y[threadIdx.x * terms + k]);
  }
  z[blockIdx.x * side + threadIdx.x] = sum;
}

template <typename Sum>
void run_by_hand(Case& c) {
  const Product<__nv_bfloat16, __nv_bfloat16> p(c);
  c.run([&] {
    multiply<Sum><<<side, side, 0, c.stream()>>>(p.x.data(), p.y.data(), p.z.data(), p.terms);
  });
}

void right_bf16_with_f32_sums(Case& c) {
  run_by_hand<float>(c);
}
void wrong_bf16_sums(Case& c) {
  run_by_hand<__nv_bfloat16>(c);
}

template <typename In>
void right_tensor_cores_into_f32(Case& c) {
  Product<In, float>(c).run_cublas(c, CUBLAS_COMPUTE_32F);
}
void right_tensor_cores_into_bf16(Case& c) {
  Product<__nv_bfloat16, __nv_bfloat16>(c).run_cublas(c, CUBLAS_COMPUTE_32F);
}

void wrong_unnamed_tf32(Case& c) {
  Product<float, float>(c).run_cublas(c, CUBLAS_COMPUTE_32F_FAST_TF32);
}
void right_named_tf32(Case& c) {
  c.precision(Precision::tf32);
  wrong_unnamed_tf32(c);
}

void wrong_unnamed_f16_sums(Case& c) {
  Product<__half, __half>(c).run_cublas(c, CUBLAS_COMPUTE_16F);
}
void right_named_f16_sums(Case& c) {
  c.precision(Precision::f16, Precision::f16);
  wrong_unnamed_f16_sums(c);
}

}  // namespace

#define ON_BOTH_VALUES .param("values", {"positive", "signed"})

PACELINE_BENCHMARK(right_bf16_with_f32_sums).param("k", {64, 4096}) ON_BOTH_VALUES;
PACELINE_BENCHMARK(wrong_bf16_sums).param("k", {64, 4096}) ON_BOTH_VALUES;
PACELINE_BENCHMARK(right_tensor_cores_into_f32, __half, __nv_bfloat16, __nv_fp8_e4m3)
    .param("k", {128, 4096, 262'144}) ON_BOTH_VALUES;
PACELINE_BENCHMARK(right_tensor_cores_into_bf16).param("k", {128, 262'144}) ON_BOTH_VALUES;
PACELINE_BENCHMARK(wrong_unnamed_tf32).param("k", {128, 4096}) ON_BOTH_VALUES;
PACELINE_BENCHMARK(right_named_tf32).param("k", {128, 4096, 262'144}) ON_BOTH_VALUES;
PACELINE_BENCHMARK(wrong_unnamed_f16_sums).param("k", 4096) ON_BOTH_VALUES;
PACELINE_BENCHMARK(right_named_f16_sums).param("k", 4096) ON_BOTH_VALUES;

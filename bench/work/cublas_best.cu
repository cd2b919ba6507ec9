// Prints a line for each precision, with the highest rates of cuBLASLt in flops a second: on random
// values, and on ones, which draw less power. Each is the best of two sizes and four algorithms.
#include <cublasLt.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

constexpr long largest = 8192;
constexpr std::size_t array_bytes = largest * largest * sizeof(double);
constexpr std::size_t workspace_bytes = 64 << 20;

template <typename Status>
void check(Status status) {
  if (status == 0) return;
  std::fprintf(stderr, "a call of CUDA or cuBLASLt failed with status %d\n", int{status});
  std::exit(1);
}

void* allocate(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return memory;
}

template <typename T>
__global__ void fill(T* values, bool is_easy) {
  const unsigned at = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned bits = at * 2654435761U;
  bits = (bits ^ bits >> 15) * 2246822519U;
  values[at] = T(is_easy ? 1.0F : (bits ^ bits >> 13) * 0x1p-31F - 1);
}

template <typename Call>
double seconds_of(Call call) {
  constexpr int calls = 2;
  cudaEvent_t marks[2];
  for (cudaEvent_t& mark : marks) check(cudaEventCreate(&mark));
  call();
  check(cudaEventRecord(marks[0]));
  for (int done = 0; done < calls; ++done) call();
  check(cudaEventRecord(marks[1]));
  check(cudaEventSynchronize(marks[1]));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, marks[0], marks[1]));
  return milliseconds / 1e3 / calls;
}

struct Types {
  cudaDataType input;
  cudaDataType output;
  cublasComputeType_t compute;
};

struct Library {
  Library() { check(cublasLtCreate(&handle)); }

  // Of C = Aᵀ·B, the only form that fp8 has. Zero if the device has no algorithm for the types.
  double best_rate(const Types& types, long n) const {
    const bool is_f64 = types.input == CUDA_R_64F;
    cublasLtMatmulDesc_t product = nullptr;
    check(cublasLtMatmulDescCreate(&product, types.compute, is_f64 ? CUDA_R_64F : CUDA_R_32F));
    const auto set = [&](cublasLtMatmulDescAttributes_t name, auto value) {
      check(cublasLtMatmulDescSetAttribute(product, name, &value, sizeof value));
    };
    set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
    if (types.input == CUDA_R_8F_E4M3) set(CUBLASLT_MATMUL_DESC_FAST_ACCUM, true);

    cublasLtMatrixLayout_t in = nullptr;
    cublasLtMatrixLayout_t out = nullptr;
    check(cublasLtMatrixLayoutCreate(&in, types.input, n, n, n));
    check(cublasLtMatrixLayoutCreate(&out, types.output, n, n, n));
    cublasLtMatmulPreference_t wishes = nullptr;
    check(cublasLtMatmulPreferenceCreate(&wishes));
    check(cublasLtMatmulPreferenceSetAttribute(wishes, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES,
                                               &workspace_bytes, sizeof workspace_bytes));
    cublasLtMatmulHeuristicResult_t found[4];
    int count = 0;
    const cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(handle, product, in, in, out, out, wishes, 4, found, &count);
    if (status == CUBLAS_STATUS_NOT_SUPPORTED) return 0;
    check(status);

    const double f64_one = 1;
    const float f32_one = 1;
    const void* one = is_f64 ? static_cast<const void*>(&f64_one) : &f32_one;
    const double zero = 0;
    double best = 0;
    for (int i = 0; i < count; ++i) {
      const double seconds = seconds_of([&] {
        check(cublasLtMatmul(handle, product, one, a, in, b, in, &zero, c, out, c, out,
                             &found[i].algo, workspace, workspace_bytes, nullptr));
      });
      best = std::max(best, 2.0 * n * n * n / seconds);
    }
    return best;
  }

  template <typename T>
  void print(const char* precision, const Types& types) const {
    std::printf("%s", precision);
    for (const bool is_easy : {false, true}) {
      for (void* each : {a, b})
        fill<<<largest * largest / 256, 256>>>(static_cast<T*>(each), is_easy);
      std::printf(" %g", std::max(best_rate(types, largest / 2), best_rate(types, largest)));
    }
    std::puts("");
  }

  cublasLtHandle_t handle = nullptr;
  void* a = allocate(array_bytes);
  void* b = allocate(array_bytes);
  void* c = allocate(array_bytes);
  void* workspace = allocate(workspace_bytes);
};

}  // namespace

int main() {
  const Library library;
  library.print<double>("f64", {CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F});
  library.print<float>("tf32", {CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32});
  library.print<__half>("f16", {CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F});
  library.print<__nv_bfloat16>("bf16", {CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F});
  library.print<__nv_fp8_e4m3>("fp8", {CUDA_R_8F_E4M3, CUDA_R_16BF, CUBLAS_COMPUTE_32F});
}

// cuBLAS on the case's stream.
#pragma once

#include <cublas_v2.h>

#include <paceline/variant.hpp>
#include <stdexcept>
#include <string>

namespace paceline::suites {

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuBLAS: ") + cublasGetStatusString(status));
}

// The default math mode computes f32 in f32: TF32 is used only on request.
inline cublasHandle_t open_cublas(cublasPointerMode_t scalars) {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  check(cublasSetStream(handle, stream()));
  check(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  check(cublasSetPointerMode(handle, scalars));
  return handle;
}

}  // namespace paceline::suites

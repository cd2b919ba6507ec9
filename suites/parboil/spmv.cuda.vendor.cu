// spmv through cuSPARSE, on compressed rows.
#include <cusparse.h>

#include <memory>
#include <paceline/variant.hpp>

#include "../common/cuda_device.cuh"
#include "tuned/spmv_plan.hpp"

namespace paceline::suites {

inline void check(cusparseStatus_t status) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

namespace {

// The first call, which is not timed, describes the arrays and has cuSPARSE study the matrix.
template <typename Real>
class LibraryProduct {
 public:
  LibraryProduct(const CompressedRows& matrix, int width)
      : starts_(matrix.starts), entries_(matrix.starts.back()), width_(width) {
    check(cusparseCreate(&handle_));
    check(cusparseSetStream(handle_, stream()));
  }

  ~LibraryProduct() {
    if (a_ != nullptr) cusparseDestroySpMat(a_);
    if (x_ != nullptr) cusparseDestroyDnVec(x_);
    if (y_ != nullptr) cusparseDestroyDnVec(y_);
    cusparseDestroy(handle_);
  }

  void operator()(const int* columns, const Real* values, const Real* x, Real* y) {
    if (a_ == nullptr) prepare(columns, values, x, y);
    call(cusparseSpMV, buffer_);
  }

 private:
  static constexpr cudaDataType type = std::is_same_v<Real, float> ? CUDA_R_32F : CUDA_R_64F;

  // On both generated matrices, this algorithm is faster than CSR_ALG2 and than COO's.
  template <typename Function, typename Last>
  void call(Function function, Last last) const {
    const Real one = 1;
    const Real zero = 0;
    check(function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, type,
                   CUSPARSE_SPMV_CSR_ALG1, last));
  }

  void prepare(const int* columns, const Real* values, const Real* x, Real* y) {
    const long height = starts_.size() - 1;
    check(cusparseCreateConstCsr(&a_, height, width_, entries_, starts_.data(), columns, values,
                                 CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                                 type));
    check(cusparseCreateConstDnVec(&x_, width_, x, type));
    check(cusparseCreateDnVec(&y_, height, y, type));
    std::size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    buffer_ = workspace_.at_least(bytes);
#if CUDART_VERSION >= 12040
    call(cusparseSpMV_preprocess, buffer_);
#endif
  }

  DeviceCopy<int> starts_;
  long entries_;
  int width_;
  Workspace workspace_;
  void* buffer_ = nullptr;
  cusparseHandle_t handle_ = nullptr;
  cusparseConstSpMatDescr_t a_ = nullptr;
  cusparseConstDnVecDescr_t x_ = nullptr;
  cusparseDnVecDescr_t y_ = nullptr;
};

template <typename Real>
SpmvPlan<Real> plan(const CompressedRows& matrix, int columns) {
  const auto product = std::make_shared<LibraryProduct<Real>>(matrix, columns);
  return {matrix.entries, [product](auto... arrays) { (*product)(arrays...); }};
}

PACELINE_REPLACE(PlanSpmv, plan<float>, plan<double>);

}  // namespace
}  // namespace paceline::suites

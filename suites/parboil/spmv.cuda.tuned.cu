// spmv in CUDA C++: the choice of a layout for the matrix and the device, and the launches.
#include <memory>
#include <paceline/variant.hpp>

#include "tuned/balanced_slices.hpp"
#include "tuned/popular_columns.hpp"
#include "tuned/spmv_kernels.cuh"
#include "tuned/spmv_plan.hpp"

namespace paceline::suites {
namespace {

template <typename Real>
class WindowProduct {
 public:
  WindowProduct(const BalancedSlices& slices, const std::vector<int>& popular, int rows,
                int columns)
      : window_starts_(slices.window_starts),
        slice_starts_(slices.slice_starts),
        targets_(slices.targets),
        summed_rows_(slices.summed_rows),
        partial_starts_(slices.partial_starts),
        partials_(std::vector<Real>(slices.partial_starts.back())),
        popular_columns_(popular),
        popular_(std::vector<Real>(popular.size())),
        columns_(columns),
        tables_{window_starts_.data(), slice_starts_.data(), targets_.data(), rows} {}

  void operator()(const int* columns, const Real* values, const Real* x, Real* y) const {
    const int kept = popular_.size();
    if (kept > 0)
      gather_popular<<<divide_up(kept, 256), 256, 0, stream()>>>(kept, popular_columns_.data(), x,
                                                                 popular_.data());
    multiply_window<Real>
        <<<window_starts_.size() - 1, window_threads, kept * sizeof(Real), stream()>>>(
            tables_, columns, values, {x, popular_.data(), columns_, kept}, y, partials_.data());
    if (summed_rows_.size() == 0) return;
    add_partials<<<divide_up(summed_rows_.size(), 4), 4 * 32, 0, stream()>>>(
        summed_rows_.size(), summed_rows_.data(), partial_starts_.data(), partials_.data(), y);
  }

 private:
  DeviceCopy<int> window_starts_;
  DeviceCopy<int> slice_starts_;
  DeviceCopy<int> targets_;
  DeviceCopy<int> summed_rows_;
  DeviceCopy<int> partial_starts_;
  DeviceCopy<Real> partials_;
  DeviceCopy<int> popular_columns_;
  DeviceCopy<Real> popular_;
  int columns_;
  SliceTables tables_;
};

// A window's rows are few enough for the first-level cache to hold the part of x around them. No
// slice is much longer than a warp's share of the whole.
SliceLimits limits_for(const CompressedRows& matrix) {
  const long steps = std::ssize(matrix.entries) / (multiprocessors() * window_threads);
  return {.windows = multiprocessors() * divide_up(matrix.rows(), multiprocessors() * 8192),
          .short_row = std::clamp<int>(steps, 32, 96),
          .piece = 32 * std::clamp<int>(steps, 16, 64)};
}

template <typename Real>
SpmvPlan<Real> plan(const CompressedRows& matrix, int columns) {
  // What is left of a multiprocessor's memory is its first-level cache, where loads arrive.
  const int bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / 7 * 4;
  with_shared_bytes(multiply_window<Real>, bytes);
  const SliceLimits limits = limits_for(matrix);
  BalancedSlices slices(matrix, limits);
  const auto popular =
      renumber_popular(slices.entries, columns, bytes / sizeof(Real), limits.windows);
  const auto product =
      std::make_shared<WindowProduct<Real>>(slices, popular, matrix.rows(), columns);
  return {std::move(slices.entries), [product](auto... arrays) { (*product)(arrays...); }};
}

PACELINE_REPLACE(PlanSpmv, plan<float>, plan<double>);

}  // namespace
}  // namespace paceline::suites

// CUB's sum.
#include <cub/device/device_reduce.cuh>
#include <paceline/variant.hpp>

#include "../common/cuda_device.cuh"

namespace paceline::suites {
namespace {

template <typename Real>
void sum(long n, Real* result, const Real* x) {
  static Workspace workspace;
  std::size_t bytes = 0;
  check(cub::DeviceReduce::Sum(nullptr, bytes, x, result, n, stream()));
  check(cub::DeviceReduce::Sum(workspace.at_least(bytes), bytes, x, result, n, stream()));
}

PACELINE_REPLACE(Sum, sum<float>, sum<double>);

}  // namespace
}  // namespace paceline::suites

// The CUDA runtime's own copy.
#include <paceline/variant.hpp>

#include "../common/cuda_device.cuh"

namespace paceline::suites {
namespace {

template <typename Real>
void copy(long n, const Real* x, Real* y) {
  check(cudaMemcpyAsync(y, x, n * sizeof(Real), cudaMemcpyDeviceToDevice, stream()));
}

PACELINE_REPLACE(Copy, copy<float>, copy<double>);

}  // namespace
}  // namespace paceline::suites

// The chains in OpenCL C: scalars on a GPU, and the device's own vectors on a CPU.
#include <paceline/paceline.hpp>
#include <runtime.hpp>

namespace paceline::suites {
namespace {

constexpr const char* source = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void grow(int steps, REAL rate, global const VECTOR* start, global VECTOR* end) {
  const size_t first = get_group_id(0) * get_local_size(0) * CHAINS + get_local_id(0);
  VECTOR values[CHAINS];
#pragma unroll
  for (int v = 0; v < CHAINS; ++v) values[v] = start[first + v * get_local_size(0)];
#pragma unroll 1
  for (int left = steps; left > 0; left -= UNROLLED) {
#pragma unroll
    for (int step = 0; step < UNROLLED; ++step) {
#pragma unroll
      for (int v = 0; v < CHAINS; ++v) values[v] = values[v] * rate + values[v];
    }
  }
#pragma unroll
  for (int v = 0; v < CHAINS; ++v) end[first + v * get_local_size(0)] = values[v];
}
)";

struct Shape {
  long lanes;
  long chains;
  long unrolled;
  long items;
};

template <typename Real>
Shape shape_for_device() {
  if (!is_on_cpu()) return {1, 2, 256, 128};
  const cl_device_info which = std::is_same_v<Real, float> ? CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
                                                           : CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE;
  cl_uint lanes = 1;
  opencl::api().clGetDeviceInfo(opencl::runtime().device, which, sizeof lanes, &lanes, nullptr);
  return {lanes, 12, 4, 1};
}

template <typename Real>
opencl::Kernel compile(const Shape& shape) {
  if (std::is_same_v<Real, double> && !opencl::runtime().has_doubles)
    Case::skip("the device has no f64");
  const std::string real = std::is_same_v<Real, float> ? "float" : "double";
  const std::string vector = real + (shape.lanes > 1 ? std::to_string(shape.lanes) : "");
  return {source, "grow",
          "-DREAL=" + real + " -DVECTOR=" + vector + " -DCHAINS=" + std::to_string(shape.chains) +
              " -DUNROLLED=" + std::to_string(shape.unrolled)};
}

template <typename Real>
void grow(long n, int steps, Real rate, const Real* start, Real* end) {
  static const Shape shape = shape_for_device<Real>();
  static const opencl::Kernel kernel = compile<Real>(shape);
  const detail::Grid group = detail::group_within({1, 1, shape.items}, kernel.most_items());
  const long groups = n / (shape.lanes * shape.chains * group.inner);
  kernel.enqueue({1, 1, groups}, group, steps, rate, start, end);
}

PACELINE_REPLACE(Grow, grow<float>, grow<double>);

}  // namespace
}  // namespace paceline::suites

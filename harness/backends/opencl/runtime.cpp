#include "backends/opencl/runtime.hpp"

#include <array>
#include <map>
#include <stdexcept>
#include <utility>

#include "paceline_backend.hpp"

namespace paceline::opencl {

const Api& api() {
  static const Api loaded;
  if (!loaded.library.is_loaded()) throw std::runtime_error("libOpenCL.so.1 is not installed");
  return loaded;
}

void check(cl_int error, const char* call) {
  if (error == CL_SUCCESS) return;
  const std::map<cl_int, std::string> meanings{
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, "out of device memory"},
      {CL_OUT_OF_RESOURCES, "out of resources, or a kernel's access out of bounds"},
      {CL_OUT_OF_HOST_MEMORY, "out of host memory"},
      {CL_INVALID_BUFFER_SIZE, "an array is larger than the device allows"},
      {CL_INVALID_KERNEL_NAME, "no such kernel"},
      {CL_INVALID_KERNEL_ARGS, "too few arguments"},
      {CL_INVALID_ARG_INDEX, "too many arguments"},
      {CL_INVALID_ARG_SIZE, "an argument has the wrong type"},
      {CL_INVALID_WORK_GROUP_SIZE, "invalid work-group size"},
      {CL_INVALID_WORK_ITEM_SIZE, "invalid work-group shape"}};
  const std::string meaning = meanings.contains(error) ? " (" + meanings.at(error) + ")" : "";
  throw std::runtime_error(std::string("OpenCL: ") + call + " gave error " + std::to_string(error) +
                           meaning);
}

Runtime& runtime() {
  static Runtime shared;
  return shared;
}

Kernel::Kernel(const std::string& source, const std::string& name, const std::string& options) {
  cl_device_id device = runtime().device;
  cl_int error = CL_SUCCESS;
  const char* text = source.c_str();
  program_ = api().clCreateProgramWithSource(runtime().context, 1, &text, nullptr, &error);
  check(error, "clCreateProgramWithSource");
  if (api().clBuildProgram(program_, 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    const std::string log = query_text([&](auto... where) {
      api().clGetProgramBuildInfo(program_, device, CL_PROGRAM_BUILD_LOG, where...);
    });
    std::fprintf(stderr, "%s\n%s\n", text, log.c_str());
    throw std::runtime_error("a kernel does not compile as OpenCL C:\n" + log.substr(0, 800));
  }
  kernel_ = api().clCreateKernel(program_, name.c_str(), &error);
  check(error, "clCreateKernel");
  std::size_t items = 1;
  api().clGetKernelWorkGroupInfo(kernel_, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof items, &items,
                                 nullptr);
  most_items_ = static_cast<long>(items);
}

void Kernel::set_argument(unsigned index, std::size_t bytes, const void* value) const {
  check(api().clSetKernelArg(kernel_, index, bytes, value), "clSetKernelArg");
}

void Kernel::enqueue_set(const detail::Grid& groups, const detail::Grid& group) const {
  const auto sizes = [](auto... counts) { return std::array{static_cast<std::size_t>(counts)...}; };
  const auto local = sizes(group.inner, group.middle, group.outer);
  const auto global =
      sizes(groups.inner * group.inner, groups.middle * group.middle, groups.outer * group.outer);
  ++runtime().launches;
  cl_event* event = std::exchange(runtime().next_launch_event, nullptr);
  check(api().clEnqueueNDRangeKernel(runtime().queue, kernel_, 3, nullptr, global.data(),
                                     local.data(), 0, nullptr, event),
        "clEnqueueNDRangeKernel");
}

}  // namespace paceline::opencl

namespace paceline::backend {

void* partial_sums() {
  return opencl::runtime().partial_sums;
}

}  // namespace paceline::backend

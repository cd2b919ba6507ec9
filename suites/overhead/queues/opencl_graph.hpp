// OpenCL's graphs: the extension cl_khr_command_buffer. It is provisional, so headers hide it or
// differ in the types of its property lists, and its functions are declared here.
#pragma once

#include <paceline/paceline.hpp>
#include <runtime.hpp>

namespace paceline::suites {

class CommandBuffer {
 public:
  // Launches of one work-item, one after the other.
  CommandBuffer(cl_command_queue queue, cl_kernel kernel, long launches) {
    cl_int error = CL_SUCCESS;
    buffer_ = function<void*(cl_uint, const cl_command_queue*, const void*, cl_int*)>(
        "clCreateCommandBufferKHR")(1, &queue, nullptr, &error);
    opencl::check(error, "clCreateCommandBufferKHR");

    auto* append =
        function<cl_int(void*, cl_command_queue, const void*, cl_kernel, cl_uint,
                        const std::size_t*, const std::size_t*, const std::size_t*, cl_uint,
                        const cl_uint*, cl_uint*, void*)>("clCommandNDRangeKernelKHR");
    const std::size_t one = 1;
    cl_uint last = 0;  // the sync point of the launch before
    for (long i = 0; i < launches; ++i) {
      const cl_uint before = last;
      opencl::check(append(buffer_, nullptr, nullptr, kernel, 1, nullptr, &one, &one, i > 0 ? 1 : 0,
                           i > 0 ? &before : nullptr, &last, nullptr),
                    "clCommandNDRangeKernelKHR");
    }
    opencl::check(function<cl_int(void*)>("clFinalizeCommandBufferKHR")(buffer_),
                  "clFinalizeCommandBufferKHR");
  }
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;
  ~CommandBuffer() { release_(buffer_); }

  void enqueue(cl_event* event) const {
    opencl::check(enqueue_(0, nullptr, buffer_, 0, nullptr, event), "clEnqueueCommandBufferKHR");
  }

 private:
  using Enqueue = cl_int(cl_uint, cl_command_queue*, void*, cl_uint, const cl_event*, cl_event*);

  template <typename Function>
  static Function* function(const char* name) {
    const opencl::Api& api = opencl::api();
    cl_device_id device = opencl::runtime().device;
    const std::string extensions = opencl::query_text(
        [&](auto... where) { api.clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, where...); });
    cl_platform_id platform = nullptr;
    api.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                        static_cast<void*>(&platform), nullptr);
    void* address = api.clGetExtensionFunctionAddressForPlatform(platform, name);
    if (address == nullptr || extensions.find("cl_khr_command_buffer") == std::string::npos)
      Case::skip("the device has no graphs: it lacks cl_khr_command_buffer");
    return reinterpret_cast<Function*>(address);
  }

  Enqueue* enqueue_ = function<Enqueue>("clEnqueueCommandBufferKHR");
  cl_int (*release_)(void*) = function<cl_int(void*)>("clReleaseCommandBufferKHR");
  void* buffer_ = nullptr;
};

}  // namespace paceline::suites

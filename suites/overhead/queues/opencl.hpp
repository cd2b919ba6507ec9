// OpenCL, in the context of the back end.
#pragma once

#include <memory>
#include <paceline/paceline.hpp>
#include <runtime.hpp>

#include "queue.hpp"

namespace paceline::suites {

class OpenClQueue : public Queue {
 public:
  explicit OpenClQueue(Order order) {
    const opencl::Runtime& runtime = opencl::runtime();
    const cl_command_queue_properties wanted =
        order == Order::out ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0;
    cl_command_queue_properties offered = 0;
    opencl::check(api_.clGetDeviceInfo(runtime.device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered,
                                       &offered, nullptr),
                  "clGetDeviceInfo");
    if ((offered & wanted) != wanted) Case::skip("the device has no out-of-order queues");

    cl_int error = CL_SUCCESS;
    queue_ = api_.clCreateCommandQueue(runtime.context, runtime.device, wanted, &error);
    opencl::check(error, "clCreateCommandQueue");
  }
  ~OpenClQueue() override {
    if (mapped_ != nullptr)
      api_.clEnqueueUnmapMemObject(queue_, pinned_, mapped_, 0, nullptr, nullptr);
    if (pinned_ != nullptr) api_.clReleaseMemObject(pinned_);
    if (memory_ != nullptr) api_.clReleaseMemObject(memory_);
    api_.clReleaseCommandQueue(queue_);
  }

  void submit() override {
    static const opencl::Kernel kernel("kernel void empty_kernel(void) {}", "empty_kernel");
    const std::size_t one = 1;
    opencl::check(api_.clEnqueueNDRangeKernel(queue_, kernel.handle(), 1, nullptr, &one, &one, 0,
                                              nullptr, nullptr),
                  "clEnqueueNDRangeKernel");
  }
  void wait() override { opencl::check(api_.clFinish(queue_), "clFinish"); }

  void allocate(std::size_t bytes) override {
    cl_int error = CL_SUCCESS;
    memory_ =
        api_.clCreateBuffer(opencl::runtime().context, CL_MEM_READ_WRITE, bytes, nullptr, &error);
    opencl::check(error, "clCreateBuffer");
  }

  // OpenCL has no word for it, but drivers pin what they allocate on the host themselves.
  void* pin(std::size_t bytes) override {
    cl_int error = CL_SUCCESS;
    pinned_ = api_.clCreateBuffer(opencl::runtime().context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr,
                                  &error);
    opencl::check(error, "clCreateBuffer");
    mapped_ = api_.clEnqueueMapBuffer(queue_, pinned_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      bytes, 0, nullptr, nullptr, &error);
    opencl::check(error, "clEnqueueMapBuffer");
    return mapped_;
  }

  // A blocking write may return as soon as the source can be reused, before the data arrives.
  void upload(const void* source, std::size_t bytes) override {
    opencl::check(
        api_.clEnqueueWriteBuffer(queue_, memory_, CL_FALSE, 0, bytes, source, 0, nullptr, nullptr),
        "clEnqueueWriteBuffer");
    wait();
  }
  void download(void* target, std::size_t bytes) override {
    opencl::check(
        api_.clEnqueueReadBuffer(queue_, memory_, CL_FALSE, 0, bytes, target, 0, nullptr, nullptr),
        "clEnqueueReadBuffer");
    wait();
  }

 private:
  const opencl::Api& api_ = opencl::api();
  cl_command_queue queue_ = nullptr;
  cl_mem memory_ = nullptr;
  cl_mem pinned_ = nullptr;
  void* mapped_ = nullptr;
};

inline std::unique_ptr<Queue> open_backend_queue(Order order) {
  return std::make_unique<OpenClQueue>(order);
}

}  // namespace paceline::suites

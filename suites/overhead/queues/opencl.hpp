// OpenCL, in the context of the back end.
#pragma once

#include <memory>
#include <optional>
#include <paceline/paceline.hpp>
#include <runtime.hpp>
#include <vector>

#include "opencl_graph.hpp"
#include "queue.hpp"

namespace paceline::suites {

class OpenClQueue : public Queue {
 public:
  OpenClQueue(Order order, Events events) : makes_events_(events == Events::each) {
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
    graph_.reset();
    if (mapped_ != nullptr)
      api_.clEnqueueUnmapMemObject(queue_, pinned_, mapped_, 0, nullptr, nullptr);
    api_.clFinish(queue_);
    if (counting_ != nullptr) api_.clReleaseKernel(counting_);
    if (pinned_ != nullptr) api_.clReleaseMemObject(pinned_);
    if (memory_ != nullptr) api_.clReleaseMemObject(memory_);
    api_.clReleaseCommandQueue(queue_);
  }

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

  void submit() override {
    static const opencl::Kernel kernel("kernel void empty_kernel(void) {}", "empty_kernel");
    launch(kernel.handle());
  }
  void count() override { launch(counting_kernel()); }
  void write(std::size_t to, const void* source, std::size_t bytes) override {
    opencl::check(api_.clEnqueueWriteBuffer(queue_, memory_, CL_FALSE, to, bytes, source, 0,
                                            nullptr, next_event()),
                  "clEnqueueWriteBuffer");
  }
  void read(void* target, std::size_t from, std::size_t bytes) override {
    opencl::check(api_.clEnqueueReadBuffer(queue_, memory_, CL_FALSE, from, bytes, target, 0,
                                           nullptr, next_event()),
                  "clEnqueueReadBuffer");
  }
  void copy(std::size_t to, std::size_t from, std::size_t bytes) override {
    opencl::check(api_.clEnqueueCopyBuffer(queue_, memory_, memory_, from, to, bytes, 0, nullptr,
                                           next_event()),
                  "clEnqueueCopyBuffer");
  }

  void record(long kernels) override { graph_.emplace(queue_, counting_kernel(), kernels); }
  void replay() override { graph_.value().enqueue(next_event()); }

  void wait() override {
    if (events_.empty()) {
      opencl::check(api_.clFinish(queue_), "clFinish");
      return;
    }
    opencl::check(api_.clWaitForEvents(events_.size(), events_.data()), "clWaitForEvents");
    for (cl_event event : events_) api_.clReleaseEvent(event);
    events_.clear();
  }

 private:
  cl_event* next_event() { return makes_events_ ? &events_.emplace_back() : nullptr; }

  void launch(cl_kernel kernel) {
    const std::size_t one = 1;
    opencl::check(api_.clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &one, &one, 0, nullptr,
                                              next_event()),
                  "clEnqueueNDRangeKernel");
  }

  // A kernel object holds its arguments, so each queue has its own, from one program.
  cl_kernel counting_kernel() {
    if (counting_ != nullptr) return counting_;
    static const opencl::Kernel built("kernel void count(global uint* counter) { ++*counter; }",
                                      "count");
    cl_int error = CL_SUCCESS;
    counting_ = api_.clCreateKernel(built.program(), "count", &error);
    opencl::check(error, "clCreateKernel");
    opencl::check(api_.clSetKernelArg(counting_, 0, sizeof(cl_mem), static_cast<void*>(&memory_)),
                  "clSetKernelArg");
    return counting_;
  }

  const opencl::Api& api_ = opencl::api();
  bool makes_events_;
  cl_command_queue queue_ = nullptr;
  std::vector<cl_event> events_;
  cl_mem memory_ = nullptr;
  cl_mem pinned_ = nullptr;
  void* mapped_ = nullptr;
  cl_kernel counting_ = nullptr;
  std::optional<CommandBuffer> graph_;
};

inline std::unique_ptr<Queue> open_backend_queue(Order order, Events events) {
  return std::make_unique<OpenClQueue>(order, events);
}

}  // namespace paceline::suites

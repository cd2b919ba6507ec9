// SYCL, in the context of the back end.
#pragma once

#include <memory>
#include <paceline/sycl.hpp>
#include <stdexcept>

#include "queue.hpp"

namespace paceline::suites {

class SyclQueue : public Queue {
 public:
  explicit SyclQueue(Order order)
      : queue_(sycl_queue().get_context(), sycl_queue().get_device(), throw_sycl_errors,
               order == Order::in ? sycl::property_list{sycl::property::queue::in_order{}}
                                  : sycl::property_list{}) {}
  ~SyclQueue() override {
    sycl::free(memory_, queue_);
    sycl::free(pinned_, queue_);
  }

  void submit() override {
    queue_.parallel_for(sycl::nd_range<1>(1, 1), [](sycl::nd_item<1> /*item*/) {});
  }
  void wait() override { queue_.wait_and_throw(); }

  void allocate(std::size_t bytes) override {
    memory_ = sycl::malloc_device(bytes, queue_);
    if (memory_ == nullptr) throw std::runtime_error("SYCL: out of device memory");
  }
  void* pin(std::size_t bytes) override {
    pinned_ = sycl::malloc_host(bytes, queue_);
    if (pinned_ == nullptr) throw std::runtime_error("SYCL: out of pinned memory");
    return pinned_;
  }
  void upload(const void* source, std::size_t bytes) override {
    queue_.memcpy(memory_, source, bytes);
    wait();
  }
  void download(void* target, std::size_t bytes) override {
    queue_.memcpy(target, memory_, bytes);
    wait();
  }

 private:
  sycl::queue queue_;
  void* memory_ = nullptr;
  void* pinned_ = nullptr;
};

inline std::unique_ptr<Queue> open_backend_queue(Order order) {
  return std::make_unique<SyclQueue>(order);
}

}  // namespace paceline::suites

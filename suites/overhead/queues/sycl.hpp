// SYCL, in the context of the back end. Graphs and commands without events are oneAPI extensions.
#pragma once

#include <memory>
#include <optional>
#include <paceline/case.hpp>
#include <paceline/sycl.hpp>
#include <stdexcept>
#include <vector>

#include "queue.hpp"

namespace paceline::suites {

namespace oneapi = sycl::ext::oneapi::experimental;

class SyclQueue : public Queue {
 public:
  SyclQueue(Order order, Events events)
      : queue_(sycl_queue().get_context(), sycl_queue().get_device(), throw_sycl_errors,
               order == Order::in ? sycl::property_list{sycl::property::queue::in_order{}}
                                  : sycl::property_list{}),
        events_wanted_(events) {}
  ~SyclQueue() override {
    sycl::free(memory_, queue_);
    sycl::free(pinned_, queue_);
  }

  void allocate(std::size_t bytes) override {
    memory_ = sycl::malloc_device<char>(bytes, queue_);
    if (memory_ == nullptr) throw std::runtime_error("SYCL: out of device memory");
  }
  void* pin(std::size_t bytes) override {
    pinned_ = sycl::malloc_host(bytes, queue_);
    if (pinned_ == nullptr) throw std::runtime_error("SYCL: out of pinned memory");
    return pinned_;
  }

  void submit() override {
    launch([](sycl::nd_item<1> /*item*/) {});
  }
  void count() override {
    auto* counter = reinterpret_cast<std::uint32_t*>(memory_);
    launch([counter](sycl::nd_item<1> /*item*/) { ++*counter; });
  }
  void write(std::size_t to, const void* source, std::size_t bytes) override {
    move(memory_ + to, source, bytes);
  }
  void read(void* target, std::size_t from, std::size_t bytes) override {
    move(target, memory_ + from, bytes);
  }
  void copy(std::size_t to, std::size_t from, std::size_t bytes) override {
    move(memory_ + to, memory_ + from, bytes);
  }

  void record(long kernels) override {
    if (!queue_.get_device().has(sycl::aspect::ext_oneapi_limited_graph))
      Case::skip("the device has no graphs");
    oneapi::command_graph recorded(queue_.get_context(), queue_.get_device());
    recorded.begin_recording(queue_);
    for (long i = 0; i < kernels; ++i) count();
    recorded.end_recording();
    graph_ = recorded.finalize();
  }
  void replay() override {
    if (events_wanted_ == Events::none) {
      oneapi::execute_graph(queue_, graph_.value());
    } else {
      keep(queue_.ext_oneapi_graph(graph_.value()));
    }
  }

  void wait() override {
    if (events_.empty()) {
      queue_.wait_and_throw();
      return;
    }
    sycl::event::wait_and_throw(events_);
    events_.clear();
  }

 private:
  void keep(sycl::event event) {
    if (events_wanted_ == Events::each) events_.push_back(std::move(event));
  }

  template <typename Kernel>
  void launch(const Kernel& kernel) {
    const sycl::nd_range<1> one(1, 1);
    if (events_wanted_ == Events::none) {
      oneapi::nd_launch(queue_, one, kernel);
    } else {
      keep(queue_.parallel_for(one, kernel));
    }
  }

  void move(void* target, const void* source, std::size_t bytes) {
    if (events_wanted_ == Events::none) {
      oneapi::memcpy(queue_, target, source, bytes);
    } else {
      keep(queue_.memcpy(target, source, bytes));
    }
  }

  sycl::queue queue_;
  Events events_wanted_;
  std::vector<sycl::event> events_;
  char* memory_ = nullptr;
  void* pinned_ = nullptr;
  std::optional<oneapi::command_graph<oneapi::graph_state::executable>> graph_;
};

inline std::unique_ptr<Queue> open_backend_queue(Order order, Events events) {
  return std::make_unique<SyclQueue>(order, events);
}

}  // namespace paceline::suites

// The same calls on Unified Runtime's own API, with the adapter and device that SYCL uses. The
// difference between the two columns is what the SYCL runtime adds.
#include <memory>
#include <optional>
#include <vector>

#include "queues/queue.hpp"
#include "queues/ur_kernels.hpp"

namespace paceline::suites {
namespace {

// It lives as long as the process.
struct UrRuntime {
  UrRuntime() {
    PACELINE_UR(urContextCreate, 1, &device, nullptr, &context);
    PACELINE_UR(urProgramCreateWithIL, context, kernels_spirv.data(), sizeof kernels_spirv, nullptr,
                &program);
    PACELINE_UR(urProgramBuild, context, program, "");
  }

  ur_device_handle_t device = ur_device_of(sycl_queue().get_device());
  ur_context_handle_t context = nullptr;
  ur_program_handle_t program = nullptr;
};

class UrQueue : public Queue {
 public:
  UrQueue(const UrRuntime& runtime, Order order, Events events)
      : runtime_(runtime), makes_events_(events == Events::each), empty_(runtime.program, "nop") {
    ur_queue_properties_t properties{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, 0};
    if (order == Order::out) properties.flags = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    PACELINE_UR(urQueueCreate, runtime_.context, runtime_.device, &properties, &queue_);
  }
  ~UrQueue() override {
    if (graph_ != nullptr) urCommandBufferReleaseExp(graph_);
    if (memory_ != nullptr) urUSMFree(runtime_.context, memory_);
    if (pinned_ != nullptr) urUSMFree(runtime_.context, pinned_);
    urQueueRelease(queue_);
  }

  void allocate(std::size_t bytes) override {
    PACELINE_UR(urUSMDeviceAlloc, runtime_.context, runtime_.device, nullptr, nullptr, bytes,
                &memory_);
    counting_.emplace(runtime_.program, "add", memory_);
  }
  void* pin(std::size_t bytes) override {
    PACELINE_UR(urUSMHostAlloc, runtime_.context, nullptr, nullptr, bytes, &pinned_);
    return pinned_;
  }

  void submit() override { empty_.launch(queue_, next_event()); }
  void count() override { counting_.value().launch(queue_, next_event()); }
  void write(std::size_t to, const void* source, std::size_t bytes) override {
    move(at(to), source, bytes);
  }
  void read(void* target, std::size_t from, std::size_t bytes) override {
    move(target, at(from), bytes);
  }
  void copy(std::size_t to, std::size_t from, std::size_t bytes) override {
    move(at(to), at(from), bytes);
  }

  void record(long kernels) override {
    ur_bool_t has_graphs = false;
    PACELINE_UR(urDeviceGetInfo, runtime_.device, UR_DEVICE_INFO_COMMAND_BUFFER_SUPPORT_EXP,
                sizeof has_graphs, &has_graphs, nullptr);
    if (!has_graphs) Case::skip("the device has no graphs");
    ur_exp_command_buffer_desc_t description{};
    description.stype = UR_STRUCTURE_TYPE_EXP_COMMAND_BUFFER_DESC;
    description.isInOrder = true;
    PACELINE_UR(urCommandBufferCreateExp, runtime_.context, runtime_.device, &description, &graph_);
    for (long i = 0; i < kernels; ++i) counting_.value().append_to(graph_);
    PACELINE_UR(urCommandBufferFinalizeExp, graph_);
  }
  void replay() override {
    PACELINE_UR(urEnqueueCommandBufferExp, queue_, graph_, 0, nullptr, next_event());
  }

  void wait() override {
    if (events_.empty()) {
      PACELINE_UR(urQueueFinish, queue_);
      return;
    }
    PACELINE_UR(urEventWait, events_.size(), events_.data());
    for (ur_event_handle_t event : events_) PACELINE_UR(urEventRelease, event);
    events_.clear();
  }

 private:
  char* at(std::size_t offset) const { return static_cast<char*>(memory_) + offset; }

  ur_event_handle_t* next_event() { return makes_events_ ? &events_.emplace_back() : nullptr; }

  void move(void* target, const void* source, std::size_t bytes) {
    PACELINE_UR(urEnqueueUSMMemcpy, queue_, false, target, source, bytes, 0, nullptr, next_event());
  }

  UrRuntime runtime_;
  bool makes_events_;
  UrKernel empty_;
  std::optional<UrKernel> counting_;
  ur_queue_handle_t queue_ = nullptr;
  std::vector<ur_event_handle_t> events_;
  void* memory_ = nullptr;
  void* pinned_ = nullptr;
  ur_exp_command_buffer_handle_t graph_ = nullptr;
};

std::unique_ptr<Queue> open_ur_queue(Order order, Events events) {
  static const UrRuntime runtime;
  return std::make_unique<UrQueue>(runtime, order, events);
}

PACELINE_REPLACE(OpenQueue, open_ur_queue);

}  // namespace
}  // namespace paceline::suites

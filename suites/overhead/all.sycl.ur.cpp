// The same calls on Unified Runtime's own API, with the adapter and device that SYCL uses. The
// difference between the two columns is what the SYCL runtime adds.
#include <array>
#include <memory>

#include "queues/queue.hpp"
#include "queues/ur_device.hpp"

namespace paceline::suites {
namespace {

constexpr std::uint32_t instruction(std::uint32_t opcode, std::uint32_t operands) {
  return (operands + 1) << 16 | opcode;
}

// `kernel void nop() {}`, with the numbers of the SPIR-V 1.0 specification.
// clang-format off
constexpr auto empty_kernel = std::to_array<std::uint32_t>({
    0x07230203, 0x00010000, 0, 5, 0,  // magic number, version, generator, bound of ids, schema
    instruction(17, 1), 4,            // OpCapability Addresses
    instruction(17, 1), 6,            // OpCapability Kernel
    instruction(14, 2), 2, 2,         // OpMemoryModel Physical64 OpenCL
    instruction(15, 3), 6, 3, 'n' | 'o' << 8 | 'p' << 16,  // OpEntryPoint Kernel %3 "nop"
    instruction(3, 2), 3, 200000,     // OpSource OpenCL_C 2.0
    instruction(19, 1), 1,            // %1 = OpTypeVoid
    instruction(33, 2), 2, 1,         // %2 = OpTypeFunction %1
    instruction(54, 4), 1, 3, 0, 2,   // %3 = OpFunction %1 None %2
    instruction(248, 1), 4,           // %4 = OpLabel
    instruction(253, 0),              // OpReturn
    instruction(56, 0)});             // OpFunctionEnd
// clang-format on

// It lives as long as the process.
struct UrRuntime {
  UrRuntime() {
    PACELINE_UR(urContextCreate, 1, &device, nullptr, &context);
    ur_program_handle_t program = nullptr;
    PACELINE_UR(urProgramCreateWithIL, context, empty_kernel.data(), sizeof empty_kernel, nullptr,
                &program);
    PACELINE_UR(urProgramBuild, context, program, "");
    PACELINE_UR(urKernelCreate, program, "nop", &kernel);
  }

  ur_device_handle_t device = ur_device_of(sycl_queue().get_device());
  ur_context_handle_t context = nullptr;
  ur_kernel_handle_t kernel = nullptr;
};

// After the sizes come only optional lists and their lengths, whose number differs by version.
template <typename... Optional>
ur_result_t launch_one_item(ur_result_t (*launch)(ur_queue_handle_t, ur_kernel_handle_t,
                                                  std::uint32_t, const std::size_t*,
                                                  const std::size_t*, const std::size_t*,
                                                  Optional...),
                            ur_queue_handle_t queue, ur_kernel_handle_t kernel) {
  const std::size_t zero = 0;
  const std::size_t one = 1;
  return launch(queue, kernel, 1, &zero, &one, &one, Optional{}...);
}

class UrQueue : public Queue {
 public:
  UrQueue(const UrRuntime& runtime, Order order) : runtime_(runtime) {
    ur_queue_properties_t properties{UR_STRUCTURE_TYPE_QUEUE_PROPERTIES, nullptr, 0};
    if (order == Order::out) properties.flags = UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    PACELINE_UR(urQueueCreate, runtime_.context, runtime_.device, &properties, &queue_);
  }
  ~UrQueue() override {
    if (memory_ != nullptr) urUSMFree(runtime_.context, memory_);
    urQueueRelease(queue_);
  }

  void submit() override {
    check_ur(launch_one_item(urEnqueueKernelLaunch, queue_, runtime_.kernel),
             "urEnqueueKernelLaunch");
  }
  void wait() override { PACELINE_UR(urQueueFinish, queue_); }

  void allocate(std::size_t bytes) override {
    PACELINE_UR(urUSMDeviceAlloc, runtime_.context, runtime_.device, nullptr, nullptr, bytes,
                &memory_);
  }
  void upload(const void* source, std::size_t bytes) override { copy(memory_, source, bytes); }
  void download(void* target, std::size_t bytes) override { copy(target, memory_, bytes); }

 private:
  void copy(void* target, const void* source, std::size_t bytes) {
    PACELINE_UR(urEnqueueUSMMemcpy, queue_, false, target, source, bytes, 0, nullptr, nullptr);
    wait();
  }

  UrRuntime runtime_;
  ur_queue_handle_t queue_ = nullptr;
  void* memory_ = nullptr;
};

std::unique_ptr<Queue> open_ur_queue(Order order) {
  static const UrRuntime runtime;
  return std::make_unique<UrQueue>(runtime, order);
}

PACELINE_REPLACE(OpenQueue, open_ur_queue);

}  // namespace
}  // namespace paceline::suites

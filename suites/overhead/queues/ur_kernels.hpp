// The suite's two kernels for Unified Runtime: their SPIR-V, and their launch in either form of the
// API. Where the header is in a folder of its own, a launch brings its arguments along.
#pragma once

#include <array>

#include "ur_device.hpp"

namespace paceline::suites {

constexpr std::uint32_t instruction(std::uint32_t opcode, std::uint32_t operands) {
  return (operands + 1) << 16 | opcode;
}

// With the numbers of the SPIR-V 1.0 specification:
//   kernel void nop() {}
//   kernel void add(global uint* counter) { *counter += 1; }
// clang-format off
inline constexpr auto kernels_spirv = std::to_array<std::uint32_t>({
    0x07230203, 0x00010000, 0, 14, 0,  // magic number, version, generator, bound of ids, schema
    instruction(17, 1), 4,             // OpCapability Addresses
    instruction(17, 1), 6,             // OpCapability Kernel
    instruction(14, 2), 2, 2,          // OpMemoryModel Physical64 OpenCL
    instruction(15, 3), 6, 3, 'n' | 'o' << 8 | 'p' << 16,  // OpEntryPoint Kernel %3 "nop"
    instruction(15, 3), 6, 9, 'a' | 'd' << 8 | 'd' << 16,  // OpEntryPoint Kernel %9 "add"
    instruction(3, 2), 3, 200000,      // OpSource OpenCL_C 2.0
    instruction(19, 1), 1,             // %1 = OpTypeVoid
    instruction(33, 2), 2, 1,          // %2 = OpTypeFunction %1
    instruction(21, 3), 5, 32, 0,      // %5 = OpTypeInt 32 0
    instruction(32, 3), 6, 5, 5,       // %6 = OpTypePointer CrossWorkgroup %5
    instruction(33, 3), 7, 1, 6,       // %7 = OpTypeFunction %1 %6
    instruction(43, 3), 5, 8, 1,       // %8 = OpConstant %5 1
    instruction(54, 4), 1, 3, 0, 2,    // %3 = OpFunction %1 None %2
    instruction(248, 1), 4,            // %4 = OpLabel
    instruction(253, 0),               // OpReturn
    instruction(56, 0),                // OpFunctionEnd
    instruction(54, 4), 1, 9, 0, 7,    // %9 = OpFunction %1 None %7
    instruction(55, 2), 6, 10,         // %10 = OpFunctionParameter %6
    instruction(248, 1), 11,           // %11 = OpLabel
    instruction(61, 3), 5, 12, 10,     // %12 = OpLoad %5 %10
    instruction(128, 4), 5, 13, 12, 8, // %13 = OpIAdd %5 %12 %8
    instruction(62, 2), 10, 13,        // OpStore %10 %13
    instruction(253, 0),               // OpReturn
    instruction(56, 0)});              // OpFunctionEnd
// clang-format on

// One work-item, with a pointer as its argument or with none.
class UrKernel {
 public:
  UrKernel(ur_program_handle_t program, const char* name, void* argument = nullptr) {
    PACELINE_UR(urKernelCreate, program, name, &kernel_);
    if (argument != nullptr) set_argument(argument);
  }
  UrKernel(const UrKernel&) = delete;
  UrKernel& operator=(const UrKernel&) = delete;
  ~UrKernel() { urKernelRelease(kernel_); }

#ifdef PACELINE_UR_LAUNCHES_WITH_ARGUMENTS
  void launch(ur_queue_handle_t queue, ur_event_handle_t* event) const {
    PACELINE_UR(urEnqueueKernelLaunchWithArgsExp, queue, kernel_, 1, &zero, &one, &one, arguments_,
                arguments_ > 0 ? &argument_ : nullptr, nullptr, 0, nullptr, event);
  }

  void append_to(ur_exp_command_buffer_handle_t buffer) const {
    PACELINE_UR(urCommandBufferAppendKernelLaunchWithArgsExp, buffer, kernel_, 1, &zero, &one, &one,
                arguments_, arguments_ > 0 ? &argument_ : nullptr, 0, nullptr, 0, nullptr, 0,
                nullptr, nullptr, nullptr, nullptr);
  }

 private:
  void set_argument(void* pointer) {
    arguments_ = 1;
    argument_.stype = UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES;
    argument_.type = UR_EXP_KERNEL_ARG_TYPE_POINTER;
    argument_.size = sizeof pointer;
    argument_.value.pointer = pointer;
  }

  std::uint32_t arguments_ = 0;
  ur_exp_kernel_arg_properties_t argument_{};
#else
  void launch(ur_queue_handle_t queue, ur_event_handle_t* event) const {
    check_ur(call_launch(urEnqueueKernelLaunch, queue, event), "urEnqueueKernelLaunch");
  }

  void append_to(ur_exp_command_buffer_handle_t buffer) const {
    PACELINE_UR(urCommandBufferAppendKernelLaunchExp, buffer, kernel_, 1, &zero, &one, &one, 0,
                nullptr, 0, nullptr, 0, nullptr, nullptr, nullptr, nullptr);
  }

 private:
  void set_argument(void* pointer) {
    PACELINE_UR(urKernelSetArgPointer, kernel_, 0, nullptr, pointer);
  }

  // Between the sizes and the event come optional lists, whose number differs by version.
  template <typename... Rest>
  ur_result_t call_launch(ur_result_t (*function)(ur_queue_handle_t, ur_kernel_handle_t,
                                                  std::uint32_t, const std::size_t*,
                                                  const std::size_t*, const std::size_t*, Rest...),
                          ur_queue_handle_t queue, ur_event_handle_t* event) const {
    const auto value_for = [event]<typename Type>(Type empty) {
      if constexpr (std::is_same_v<Type, ur_event_handle_t*>) return event;
      return empty;
    };
    return function(queue, kernel_, 1, &zero, &one, &one, value_for(Rest{})...);
  }
#endif

  static constexpr std::size_t zero = 0;
  static constexpr std::size_t one = 1;

  ur_kernel_handle_t kernel_ = nullptr;
};

}  // namespace paceline::suites

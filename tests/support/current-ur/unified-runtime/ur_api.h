// Stands in for the Unified Runtime header of intel/llvm since its pull request 21607, on top of an
// earlier one. The calls that were removed do not compile, and the new ones run on the old runtime.
#pragma once

#include <ur_api.h>

#include <cstdint>
#include <sycl/sycl.hpp>  // names the removed calls, so it must come before they are poisoned

inline constexpr auto UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES =
    static_cast<ur_structure_type_t>(0x5000);

enum ur_exp_kernel_arg_type_t { UR_EXP_KERNEL_ARG_TYPE_VALUE, UR_EXP_KERNEL_ARG_TYPE_POINTER };

struct ur_exp_kernel_arg_properties_t {
  ur_structure_type_t stype;
  void* pNext;
  ur_exp_kernel_arg_type_t type;
  std::uint32_t index;
  std::size_t size;
  union {
    const void* value;
    const void* pointer;
  } value;
};

struct ur_kernel_launch_ext_properties_t;

// Each launch must bring all of the kernel's arguments, in order.
inline ur_result_t take_arguments(ur_kernel_handle_t kernel, std::uint32_t count,
                                  const ur_exp_kernel_arg_properties_t* arguments) {
  std::uint32_t expected = 0;
  urKernelGetInfo(kernel, UR_KERNEL_INFO_NUM_ARGS, sizeof expected, &expected, nullptr);
  if (count != expected) return UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX;
  for (std::uint32_t i = 0; i < count; ++i) {
    const ur_exp_kernel_arg_properties_t& each = arguments[i];
    if (each.stype != UR_STRUCTURE_TYPE_EXP_KERNEL_ARG_PROPERTIES || each.index != i ||
        each.type != UR_EXP_KERNEL_ARG_TYPE_POINTER || each.size != sizeof(void*)) {
      return UR_RESULT_ERROR_INVALID_VALUE;
    }
    const ur_result_t result = urKernelSetArgPointer(kernel, i, nullptr, each.value.pointer);
    if (result != UR_RESULT_SUCCESS) return result;
  }
  return UR_RESULT_SUCCESS;
}

inline ur_result_t urEnqueueKernelLaunchWithArgsExp(
    ur_queue_handle_t queue, ur_kernel_handle_t kernel, std::uint32_t dimensions,
    const std::size_t* offset, const std::size_t* global, const std::size_t* local,
    std::uint32_t count, const ur_exp_kernel_arg_properties_t* arguments,
    const ur_kernel_launch_ext_properties_t* /*properties*/, std::uint32_t waits,
    const ur_event_handle_t* wait_list, ur_event_handle_t* event) {
  const ur_result_t taken = take_arguments(kernel, count, arguments);
  if (taken != UR_RESULT_SUCCESS) return taken;
  return urEnqueueKernelLaunch(queue, kernel, dimensions, offset, global, local, 0, nullptr, waits,
                               wait_list, event);
}

inline ur_result_t urCommandBufferAppendKernelLaunchWithArgsExp(
    ur_exp_command_buffer_handle_t buffer, ur_kernel_handle_t kernel, std::uint32_t dimensions,
    const std::size_t* offset, const std::size_t* global, const std::size_t* local,
    std::uint32_t count, const ur_exp_kernel_arg_properties_t* arguments,
    std::uint32_t alternatives, ur_kernel_handle_t* alternative_list, std::uint32_t points,
    const ur_exp_command_buffer_sync_point_t* point_list, std::uint32_t waits,
    const ur_event_handle_t* wait_list, ur_exp_command_buffer_sync_point_t* point,
    ur_event_handle_t* event, ur_exp_command_buffer_command_handle_t* command) {
  const ur_result_t taken = take_arguments(kernel, count, arguments);
  if (taken != UR_RESULT_SUCCESS) return taken;
  return urCommandBufferAppendKernelLaunchExp(buffer, kernel, dimensions, offset, global, local,
                                              alternatives, alternative_list, points, point_list,
                                              waits, wait_list, point, event, command);
}

#pragma GCC poison urEnqueueKernelLaunch urKernelSetArgPointer urKernelSetArgValue

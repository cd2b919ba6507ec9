// Finds Unified Runtime's handle of a SYCL device, and turns its error codes into exceptions.
#pragma once

#if __has_include(<unified-runtime/ur_api.h>)
#include <unified-runtime/ur_api.h>
#define PACELINE_UR_LAUNCHES_WITH_ARGUMENTS
#else
#include <ur_api.h>
#endif

#include <paceline/case.hpp>
#include <paceline/sycl.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#define PACELINE_UR(function, ...) ::paceline::suites::check_ur(function(__VA_ARGS__), #function)

namespace paceline::suites {

inline void check_ur(ur_result_t result, const char* call) {
  if (result == UR_RESULT_SUCCESS) return;
  throw std::runtime_error(std::string("Unified Runtime: ") + call + " gave error " +
                           std::to_string(result));
}

// Of the two calls that a list needs: `query(count, handles, count_returned)`.
template <typename Handle, typename Query>
std::vector<Handle> ur_list(const char* call, Query query) {
  std::uint32_t count = 0;
  if (query(0, nullptr, &count) != UR_RESULT_SUCCESS || count == 0) return {};
  std::vector<Handle> handles(count);
  check_ur(query(count, handles.data(), nullptr), call);
  return handles;
}

inline ur_native_handle_t driver_handle_of(const sycl::device& device) {
  using sycl::backend;
  if (device.get_backend() == backend::opencl) {
    return reinterpret_cast<ur_native_handle_t>(sycl::get_native<backend::opencl>(device));
  }
  if (device.get_backend() == backend::ext_oneapi_level_zero) {
    return reinterpret_cast<ur_native_handle_t>(
        sycl::get_native<backend::ext_oneapi_level_zero>(device));
  }
  Case::skip("its kernel is SPIR-V, which only the OpenCL and Level Zero adapters take");
}

inline std::string ur_platform_name(ur_platform_handle_t platform) {
  std::size_t size = 0;
  PACELINE_UR(urPlatformGetInfo, platform, UR_PLATFORM_INFO_NAME, 0, nullptr, &size);
  std::string name(size, '\0');
  PACELINE_UR(urPlatformGetInfo, platform, UR_PLATFORM_INFO_NAME, size, name.data(), nullptr);
  return name.substr(0, name.find('\0'));
}

// The driver's handle tells equal devices apart, and the platform's name two adapters of one
// driver.
inline ur_device_handle_t ur_device_of(const sycl::device& wanted) {
  const ur_native_handle_t wanted_handle = driver_handle_of(wanted);
  const std::string wanted_platform = wanted.get_platform().get_info<sycl::info::platform::name>();
  PACELINE_UR(urLoaderInit, 0, nullptr);
  for (const auto adapter : ur_list<ur_adapter_handle_t>("urAdapterGet", urAdapterGet)) {
    const auto platforms = [&](auto... list) { return urPlatformGet(adapter, list...); };
    for (const auto platform : ur_list<ur_platform_handle_t>("urPlatformGet", platforms)) {
      if (ur_platform_name(platform) != wanted_platform) continue;
      const auto devices = [&](auto... list) {
        return urDeviceGet(platform, UR_DEVICE_TYPE_ALL, list...);
      };
      for (const auto device : ur_list<ur_device_handle_t>("urDeviceGet", devices)) {
        ur_native_handle_t handle = 0;
        PACELINE_UR(urDeviceGetNativeHandle, device, &handle);
        if (handle == wanted_handle) return device;
      }
    }
  }
  throw std::runtime_error("Unified Runtime does not list the device that SYCL uses");
}

}  // namespace paceline::suites

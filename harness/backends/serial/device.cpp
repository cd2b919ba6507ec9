// One CPU thread. It is not pinned, since existing code may start threads of its own.
#include "core/host_device.hpp"

namespace paceline::detail {

const char* const backend_name = "serial";

std::unique_ptr<Device> open_device(const DeviceChoice& /*choice*/) {
  return std::make_unique<HostDevice>(1);
}

}  // namespace paceline::detail

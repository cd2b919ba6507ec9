// Applies --device to the devices that a back end has found.
#pragma once

#include <string>
#include <vector>

namespace paceline::detail {

// The index of the first device that `wanted` names, by its index or by a part of its name in any
// letter case. Throws, listing the devices, if there is none.
std::size_t choose_device(const std::vector<std::string>& names, const std::string& wanted);

}  // namespace paceline::detail

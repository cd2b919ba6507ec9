// What -march=native and -arch=native stand for here. Machines that differ may share a workdir.
#pragma once

#include <string>

namespace paceline {

// The lines of /proc/cpuinfo that tell one kind of processor from another. Arm has no model name.
std::string processor_kind(const std::string& cpuinfo);
const std::string& own_processor_kind();

// Such as sm_90, or "sm_80,sm_90". Empty without an NVIDIA driver.
const std::string& own_gpu_architectures();

}  // namespace paceline

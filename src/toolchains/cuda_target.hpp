// Which GPUs nvcc builds for, unless the user says.
#pragma once

#include <set>

#include "toolchains/toolchain.hpp"

namespace paceline {

// A compute capability as nvcc writes it: 90 for 9.0.
using GpuKinds = std::set<int>;

// Those in a text such as "sm_80,sm_90".
GpuKinds gpu_kinds_in(std::string_view text);

// For each GPU, the target with all of its instructions, such as sm_90a. A GPU that is newer than
// all those that nvcc knows gets PTX for the driver to compile.
Strings gpu_architecture_flags(const GpuKinds& gpus, const GpuKinds& known_to_nvcc);

// The toolchain's CUDA flags, with those for the GPUs that will run the code unless they name one.
Strings nvcc_flags(const Toolchain& toolchain, const Compiler& nvcc);

}  // namespace paceline

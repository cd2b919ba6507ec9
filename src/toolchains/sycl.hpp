// What --sycl, --ur and --adapter stand for: a compiler, an adapter, and variables to run under.
// Each function throws UserError for a value that names nothing.
#pragma once

#include "toolchains/toolchain.hpp"

namespace paceline {

inline constexpr const char* ur_adapter_variable = "UR_ADAPTERS_FORCE_LOAD";

// icpx, or else clang++, in the bin folder of --sycl. Without --sycl, icpx on the PATH.
std::optional<fs::path> sycl_compiler_path(const BuildSettings& settings);

// The folder above that compiler's.
std::optional<fs::path> sycl_root(const BuildSettings& settings);

// The adapter's library under --ur, or else under the compiler's root. --ur alone means level_zero.
// Nothing without either option: the runtime then loads all its adapters.
std::optional<fs::path> ur_adapter_path(const BuildSettings& settings);

// The variable that makes Unified Runtime load only that adapter.
Settings ur_adapter_environment(const BuildSettings& settings);

// That, and PATH and LD_LIBRARY_PATH with the folders of --sycl first. Empty without the options.
Settings sycl_environment(const BuildSettings& settings);

}  // namespace paceline

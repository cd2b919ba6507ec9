// The flags, options and tools of --sanitize.
#pragma once

#include "toolchains/toolchain.hpp"

namespace paceline {

inline constexpr const char* cuda_sanitizer_flag = "-lineinfo";

// For AddressSanitizer and UBSan. The linker needs the first of these flags too.
Strings host_sanitizer_flags();

// Whether AddressSanitizer and UBSan see all that a back end's kernels do.
bool is_sanitized_on_host(const std::string& backend);

// Sets ASAN_OPTIONS and UBSAN_OPTIONS. The user's own options come last, and so win.
void add_sanitizer_options(const BuildSettings& settings, Settings& environment);

// Beside nvcc, or on the PATH. For another machine it is a bare name, which is looked for there.
std::optional<fs::path> find_compute_sanitizer(const BuildSettings& settings);

}  // namespace paceline

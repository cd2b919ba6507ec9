// The C compiler and flags that go with a choice of C++ compiler and flags.
#pragma once

#include "process/files.hpp"

namespace paceline {

// gcc-13 for g++-13, icx for icpx, and so on, in the same folder.
std::optional<fs::path> matching_c_compiler(const fs::path& cxx);

// The error for a C++ compiler that no C compiler goes with.
std::string no_c_compiler_message(const std::string& cxx);

// `cflags`; without any, `cxxflags` less those that only C++ has.
std::string c_flags_for(const std::string& cflags, const std::string& cxxflags);

}  // namespace paceline

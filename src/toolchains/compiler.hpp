// Finds compilers, with the files that tell when one has been rebuilt in place, the C settings that
// go with C++'s, and what they build for on this machine.
#pragma once

#include <string>
#include <vector>

#include "model/text.hpp"
#include "process/files.hpp"

namespace paceline {

struct Compiler {
  fs::path path;
  std::string version;  // one line, with its name
  std::vector<fs::path> own_files;
  bool is_clang = false;
};

enum class Language { c, cxx, cuda };

// `name` is a path from `folder`, or is looked for on the PATH; empty means $CXX, or else c++.
// Throws UserError.
Compiler identify_compiler(const std::string& name, const fs::path& folder,
                           Language language = Language::cxx);

// $CUDACXX, or nvcc on the PATH, under $CUDA_HOME or in /usr/local/cuda.
std::optional<Compiler> find_nvcc(const fs::path& folder);

// False if nvcc says that this host compiler, or its version, is unsupported.
bool nvcc_accepts(const Compiler& nvcc, const fs::path& cxx, const Strings& cuda_flags);

// Every g++ and g++-N on the PATH, and then clang++ likewise: the plain name first, then the
// newest.
std::vector<fs::path> installed_cxx_compilers();

// Where the compiler finds one of its own programs, such as cc1plus.
std::optional<fs::path> compiler_program(const Compiler& compiler, const std::string& name);

// gcc-13 for g++-13, icx for icpx, and so on, in the same folder.
std::optional<fs::path> matching_c_compiler(const fs::path& cxx);

// The error for a C++ compiler that no C compiler goes with.
std::string no_c_compiler_message(const std::string& cxx);

// `cflags`; without any, `cxxflags` less those that only C++ has.
std::string c_flags_for(const std::string& cflags, const std::string& cxxflags);

// The lines of /proc/cpuinfo that tell one kind of processor from another. Arm has no model name.
std::string processor_kind(const std::string& cpuinfo);
const std::string& own_processor_kind();

// Such as sm_90, or "sm_80,sm_90". Empty without an NVIDIA driver.
const std::string& own_gpu_architectures();

}  // namespace paceline

// A compiler, with the files that tell when it has been rebuilt in place.
#pragma once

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

// Where the compiler finds one of its own programs, such as cc1plus.
std::optional<fs::path> compiler_program(const Compiler& compiler, const std::string& name);

}  // namespace paceline

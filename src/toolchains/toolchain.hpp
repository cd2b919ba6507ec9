// The compilers and flags that benchmarks are built with.
#pragma once

#include <map>

#include "model/run.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {

// The machine that programs are built for, where that is not this one.
struct Target {
  std::string cxx;  // a cross-compiler; empty for this architecture
  Strings flags;    // in place of -march=native
  Strings link_flags;
  std::string cmake_file;         // a toolchain file, for projects with their own CMake build
  std::string cuda_architecture;  // sm_90; empty without an NVIDIA GPU
  bool prefers_static = false;
  bool is_android = false;
  bool has_ndk = false;
};

// As the user gave them.
struct BuildSettings {
  std::string cxx;
  std::string cxxflags;
  std::string cc;      // empty: the one that goes with `cxx`
  std::string cflags;  // empty: `cxxflags`, less those that only C++ has
  std::string cudaflags;
  std::string link;
  std::string sycl;     // the SYCL compiler's root
  std::string ur;       // an install prefix of Unified Runtime
  std::string adapter;  // of Unified Runtime
  std::optional<Target> target;
  bool sanitize = false;
  fs::path folder;  // that relative paths start from; empty for the current one
};

class Toolchain {
 public:
  // Throws UserError if there is no such compiler or adapter.
  explicit Toolchain(const BuildSettings& settings);

  const Compiler& cxx() const { return cxx_; }
  const std::optional<Compiler>& cc() const { return cc_; }  // only if --link has a C file
  // Such as nvcc for "cuda". It is looked for on first use, and is then part of the summary.
  const std::optional<Compiler>& own_compiler(std::string_view backend);
  const BuildSettings& settings() const { return settings_; }

  // The defaults, then the user's with their paths made absolute.
  const Strings& cxx_flags() const { return cxx_flags_; }
  const Strings& c_flags() const { return c_flags_; }
  const Strings& cuda_flags() const { return cuda_flags_; }
  const Strings& link_flags() const { return link_flags_; }

  // -g1, which lets a crash show the user's line and changes no code. Empty if it is not needed.
  std::string line_table_flag() const;

  // The source files among --link.
  const std::vector<fs::path>& linked_sources() const { return linked_sources_; }

  bool has_header(const std::string& header);

  // A cross-compiler sees this machine's headers, so only the library's file tells that the target
  // has it: libhwy.so, libhwy.a.
  bool has_library_file(const std::string& name) const;

  // For a run's record.
  Settings summary() const;

 private:
  BuildSettings settings_;
  Compiler cxx_;
  std::optional<Compiler> cc_;
  std::map<std::string, std::optional<Compiler>> own_compilers_;
  Strings cxx_flags_;
  Strings c_flags_{"-O3"};
  Strings cuda_flags_;
  Strings link_flags_;
  std::vector<fs::path> linked_sources_;
  std::map<std::string, bool> headers_;
};

}  // namespace paceline

// The compilers and flags that benchmarks are built with.
#pragma once

#include <map>

#include "model/run.hpp"
#include "model/text.hpp"
#include "process/child.hpp"
#include "process/files.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {

// The machine that programs are built for, where that is not this one.
struct Target {
  std::string cxx;  // a cross-compiler; empty for this architecture
  Strings flags;    // in place of -march=native
  Strings link_flags;
  std::string cmake_file;         // a toolchain file, for projects with their own CMake build
  std::string cuda_architecture;  // sm_90 or "sm_80,sm_90"; empty without an NVIDIA GPU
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
  std::string ur;       // where Unified Runtime is installed or built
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
  // The C++ compiler of a back end's builds; none if its own compiler accepts none. Likewise.
  const std::optional<Compiler>& host_compiler(std::string_view backend);
  const BuildSettings& settings() const { return settings_; }

  // The defaults, then the user's with their paths made absolute.
  const Strings& cxx_flags() const { return cxx_flags_; }
  const Strings& c_flags() const { return c_flags_; }
  const Strings& cuda_flags() const { return cuda_flags_; }  // see also `nvcc_flags`
  const Strings& link_flags() const { return link_flags_; }

  // -g1, which lets a crash show the user's line and changes no code. Empty if it is not needed.
  std::string line_table_flag() const;

  // The source files among --link.
  const std::vector<fs::path>& linked_sources() const { return linked_sources_; }

  bool has_header(const std::string& header);
  std::optional<fs::path> find_header(const std::string& header);  // which reads it

  // A cross-compiler sees this machine's headers, so only the library's file tells that the target
  // has it: libhwy.so, libhwy.a.
  bool has_library_file(const std::string& name) const;

  // For a run's record.
  Settings summary() const;

 private:
  Finished preprocess(const std::string& text) const;

  BuildSettings settings_;
  Compiler cxx_;
  std::optional<Compiler> cc_;
  std::map<std::string, std::optional<Compiler>> own_compilers_;
  std::map<std::string, std::optional<Compiler>> host_compilers_;
  Strings cxx_flags_;
  Strings c_flags_{"-O3"};
  Strings cuda_flags_;
  Strings link_flags_;
  std::vector<fs::path> linked_sources_;
  std::map<std::string, bool> headers_;
  std::map<std::string, std::optional<fs::path>> header_paths_;
};

// Splits as a shell would. Paths become absolute, as seen from `folder`, and -I, -L, -D and -U are
// joined to their values.
Strings anchored_flags(const std::string& flags, const fs::path& folder);

// The flags that decide which headers and macros a source sees.
Strings preprocessor_flags(const Strings& flags);

bool sets_debug_level(const Strings& flags);

// Adds an rpath for each folder of libraries, so that they are found at run time too.
Strings with_run_paths(const Strings& link_flags);

inline constexpr const char* cuda_sanitizer_flag = "-lineinfo";

// For AddressSanitizer and UBSan. The linker needs the first of these flags too.
Strings host_sanitizer_flags();

// Whether AddressSanitizer and UBSan see all that a back end's kernels do.
bool is_sanitized_on_host(const std::string& backend);

// Sets ASAN_OPTIONS and UBSAN_OPTIONS. The user's own options come last, and so win.
void add_sanitizer_options(const BuildSettings& settings, Settings& environment);

// Beside nvcc, or on the PATH. For another machine it is a bare name, which is looked for there.
std::optional<fs::path> find_compute_sanitizer(const BuildSettings& settings);

inline constexpr const char* ur_adapter_variable = "UR_ADAPTERS_FORCE_LOAD";

// The functions below throw UserError if --sycl, --ur or --adapter names nothing.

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

// The back ends and optional libraries: what each needs, and how to get what is missing.
#pragma once

#include <functional>
#include <set>

#include "backends/backend.hpp"
#include "suite/column.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {

// What is missing and how to get it, in one line; nothing if all is there.
using Unavailable = std::optional<std::string>;

inline Unavailable unavailable_unless(bool present, const std::string& reason) {
  return present ? Unavailable() : Unavailable(reason);
}

// The lines of a build tree's CMakeLists.txt on either side of project().
struct CMakeLines {
  std::string before;
  std::string after;
};

// How one back end is built. Any function may be null.
struct BackendTools {
  std::string_view backend;
  Unavailable (*check)(Toolchain&) = nullptr;
  bool (*may_have_device)(Toolchain&) = nullptr;

  // A compiler of its own. It compiles the back end's language if there is one, and otherwise
  // takes the place of the C++ compiler.
  const char* compiler_title = nullptr;  // in `paceline doctor`
  std::optional<Compiler> (*find_compiler)(const BuildSettings&) = nullptr;
  void (*add_to_summary)(const Toolchain&, const Compiler&, Settings& summary) = nullptr;

  // For a compiler that works only with some C++ compilers: the one to use beside it, if any.
  std::optional<Compiler> (*find_host_compiler)(Toolchain&) = nullptr;

  Strings own_settings;  // the options that reach no other back end, without their dashes
  void (*configure)(Toolchain&, CMakeLines&) = nullptr;

  // In place of -g1. Empty where it is not certain that line tables change no device code.
  std::string (*line_table_flag)(const Toolchain&) = nullptr;

  // What its compiler builds for when it asks this machine's GPU.
  const std::string& (*gpu_architectures)() = nullptr;
};

// All null for a name that needs only the C++ compiler.
const BackendTools& tools_of(std::string_view backend);

// Whether its own compiler takes the place of the C++ compiler.
bool replaces_cxx(std::string_view backend);

Unavailable check_toolchain(const Backend& backend, Toolchain& toolchain);

// A quick look, which spares building a program to ask for a device that cannot be there.
bool may_have_device(const Backend& backend, Toolchain& toolchain);

// Those of cxx, cxxflags, cc, cflags, cudaflags, link, sycl, ur and adapter that have an effect on
// what paceline compiles for a back end, or for "gbench".
std::set<std::string> settings_reaching_backend(std::string_view backend,
                                                const BuildSettings& settings);

struct TitledCompiler {
  std::string title;
  Compiler compiler;
};

// The back ends' own compilers that are installed.
std::vector<TitledCompiler> backend_compilers(Toolchain& toolchain);

struct OptionalLibrary {
  const char* name;
  Columns needed_by;  // these get it if it is there
  std::function<Unavailable(Toolchain&)> check;
  std::function<Strings(Toolchain&)> link_flags;
  std::function<Strings(Toolchain&)> compile_flags;  // may be null
  // A part of its headers' names. A built-in variant that includes none of them can do without it.
  std::string header_mark;
};

const std::vector<OptionalLibrary>& optional_libraries();

}  // namespace paceline

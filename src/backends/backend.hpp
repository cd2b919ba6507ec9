// What each back end of the harness is, as plain data. A back end also has a folder in
// harness/backends and, if it needs more than the C++ compiler, a row in toolchains/backends.cpp.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paceline {

struct Backend {
  enum class Processor { host, gpu, any_device };
  enum class Sanitizer { none, host, compute_sanitizer };  // host: AddressSanitizer and UBSan

  const char* name;
  const char* colour;  // in figures
  Processor processor = Processor::host;
  Sanitizer sanitizer = Sanitizer::none;
  bool is_reference = false;     // it has one thread, describes sources, and speed-ups are over it
  bool has_threads = false;      // --threads reaches it
  bool runs_plain_code = false;  // it can run a source without PACELINE_KERNEL

  // For one whose kernels are not C++: CMake's name of their language, and the extension that ties
  // a source file to this back end.
  std::string_view language;
  std::string_view extension;

  const char* device_advice = "";  // how to get a device, where none is found

  // A shell command that fails on a machine that cannot compile this back end for its NVIDIA GPU.
  // $cxx is that machine's C++ compiler.
  std::string_view nvidia_compiler_test;

  bool has_device() const { return processor != Processor::host; }
  bool is_gpu() const { return processor == Processor::gpu; }
  bool has_language() const { return !language.empty(); }
};

// In the order of a table's columns.
std::span<const Backend> all_backends();

// Null for any other name, such as that of another kind of program's column.
const Backend* find_backend(std::string_view name);

// Whether `name` is a back end with this property: backend_is(name, &Backend::has_device).
bool backend_is(std::string_view name, auto property) {
  const Backend* backend = find_backend(name);
  return backend != nullptr && std::invoke(property, *backend);
}

// Of all back ends, or of those with a property.
std::vector<std::string> backend_names(bool Backend::* property = nullptr);

const Backend& reference_backend();

// .cpp, .cc and .cxx, then each back end's own.
std::vector<std::string> source_extensions();

// The back end that a file's extension ties it to, or null.
const Backend* backend_of_source(const std::filesystem::path& file);

}  // namespace paceline

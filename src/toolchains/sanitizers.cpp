// The flags, options and tools of --sanitize.
#include <fmt/format.h>

#include "backends/backend.hpp"
#include "toolchains/toolchain.hpp"

namespace paceline {
namespace {

// Debian's clang looks only for its own version's llvm-symbolizer, which it does not depend on.
std::string symbolizer_option(const BuildSettings& settings) {
  if (settings.target) return "";
  for (const char* name : {"llvm-symbolizer", "addr2line"}) {
    if (const auto file = find_program(name, settings.folder))
      return fmt::format(R"(:external_symbolizer_path="{}")", file->string());
  }
  return "";
}

}  // namespace

Strings host_sanitizer_flags() {
  return {"-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-fno-omit-frame-pointer",
          "-g1"};
}

bool is_sanitized_on_host(const std::string& backend) {
  const Backend* known = find_backend(backend);
  return known == nullptr || known->sanitizer == Backend::Sanitizer::host;
}

void add_sanitizer_options(const BuildSettings& settings, Settings& environment) {
  const auto add = [&](const char* name, const std::string& ours) {
    const std::string own = environment.contains(name) ? environment[name] : variable_or(name, "");
    environment[name] = own.empty() ? ours : ours + ":" + own;
  };
  // A project's CUDA program may be built with ASan too, and CUDA maps memory in its shadow gap.
  add("ASAN_OPTIONS", "detect_leaks=0:protect_shadow_gap=0" + symbolizer_option(settings));
  add("UBSAN_OPTIONS", "halt_on_error=1:print_stacktrace=1");
}

std::optional<fs::path> find_compute_sanitizer(const BuildSettings& settings) {
  constexpr const char* name = "compute-sanitizer";
  if (settings.target) return name;
  if (const std::optional<Compiler> nvcc = find_nvcc(settings.folder)) {
    for (const fs::path& file : {nvcc->path, fs::canonical(nvcc->path)}) {
      if (auto beside = find_program(file.parent_path() / name)) return beside;
    }
  }
  return find_program(name, settings.folder);
}

}  // namespace paceline

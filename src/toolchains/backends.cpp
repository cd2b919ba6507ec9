#include "toolchains/backends.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "toolchains/cmake_text.hpp"
#include "toolchains/compiler.hpp"
#include "toolchains/cuda_target.hpp"

namespace paceline {
namespace {

bool has_nvidia_driver(Toolchain& toolchain) {
  if (const auto& target = toolchain.settings().target) return !target->cuda_architecture.empty();
  return fs::exists("/dev/nvidiactl") || fs::exists("/dev/dxg") || fs::exists("/dev/nvmap");
}

bool names_offload_target(const Toolchain& toolchain) {
  return std::ranges::any_of(toolchain.cxx_flags(), [](const std::string& flag) {
    return flag.starts_with("-foffload=") || flag.starts_with("-fopenmp-targets") ||
           flag.starts_with("--offload-arch");
  });
}

Unavailable check_omp(Toolchain& toolchain) {
  return unavailable_unless(toolchain.has_header("omp.h"),
                            "the compiler has no omp.h; for clang, install libomp-dev");
}

Unavailable check_omp_target(Toolchain& toolchain) {
  if (toolchain.cxx().is_clang || names_offload_target(toolchain)) return check_omp(toolchain);
  return unavailable_unless(
      compiler_program(toolchain.cxx(), "accel/nvptx-none/mkoffload").has_value(),
      "g++ has no offload compiler; install gcc-offload-nvptx, or use --cxx clang++");
}

bool may_offload(Toolchain& toolchain) {
  return toolchain.cxx().is_clang || names_offload_target(toolchain) ||
         has_nvidia_driver(toolchain);
}

Unavailable check_opencl(Toolchain& toolchain) {
  const std::optional<Target>& target = toolchain.settings().target;
  if (target && target->is_android && !target->has_ndk) {
    return "only a program from the Android NDK can load a phone's driver; set ANDROID_NDK_HOME";
  }
  return unavailable_unless(toolchain.has_header("CL/cl.h"),
                            "there is no CL/cl.h; install opencl-c-headers");
}

const std::optional<Compiler>& nvcc_of(Toolchain& toolchain) {
  return toolchain.own_compiler("cuda");
}

// A compiler that the user has named is never replaced: its name would be on another's times.
std::optional<Compiler> find_cuda_host_compiler(Toolchain& toolchain) {
  const auto is_accepted = [&](const fs::path& cxx) {
    return nvcc_accepts(nvcc_of(toolchain).value(), cxx, toolchain.cuda_flags());
  };
  if (is_accepted(toolchain.cxx().path)) return toolchain.cxx();
  if (!toolchain.settings().cxx.empty()) return std::nullopt;
  for (const fs::path& other : installed_cxx_compilers()) {
    if (is_accepted(other)) return identify_compiler(other, toolchain.settings().folder);
  }
  return std::nullopt;
}

Unavailable check_cuda(Toolchain& toolchain) {
  if (!nvcc_of(toolchain)) return "there is no nvcc; install NVIDIA's CUDA toolkit, 12 or later";
  if (toolchain.host_compiler("cuda")) return std::nullopt;
  return fmt::format("{} does not accept {}; {} an older g++", nvcc_of(toolchain).value().version,
                     toolchain.cxx().version,
                     toolchain.settings().cxx.empty() ? "install" : "give --cxx");
}

void add_cuda_to_summary(const Toolchain& toolchain, const Compiler& nvcc, Settings& summary) {
  summary.insert({{"nvcc", nvcc.version}, {"cudaflags", shell_line(nvcc_flags(toolchain, nvcc))}});
  if (!toolchain.settings().target && !own_gpu_architectures().empty())
    summary["gpu_architecture"] = own_gpu_architectures();
}

void configure_cuda(Toolchain& toolchain, CMakeLines& lines) {
  lines.before +=
      cmake_set("CMAKE_CUDA_HOST_COMPILER", toolchain.host_compiler("cuda").value().path) +
      "set(CMAKE_CUDA_ARCHITECTURES OFF)\n";
  // CMake learns of CUDA's runtime libraries by linking a trial program.
  if (toolchain.settings().target) lines.before += "unset(CMAKE_TRY_COMPILE_TARGET_TYPE)\n";
  Strings flags = nvcc_flags(toolchain, nvcc_of(toolchain).value());
  if (toolchain.settings().sanitize) flags.emplace_back(cuda_sanitizer_flag);
  lines.after += cmake_set("CMAKE_CUDA_FLAGS", shell_line(flags));
}

Unavailable check_sycl(Toolchain& toolchain) {
  return unavailable_unless(toolchain.own_compiler("sycl").has_value(),
                            "there is no icpx; install Intel's oneAPI compiler or conda-forge's "
                            "dpcpp_linux-64, and name its root with --sycl");
}

std::optional<Compiler> find_sycl_compiler(const BuildSettings& settings) {
  const std::optional<fs::path> path = sycl_compiler_path(settings);
  return path ? std::optional(identify_compiler(*path, settings.folder)) : std::nullopt;
}

void add_sycl_to_summary(const Toolchain& toolchain, const Compiler& sycl, Settings& summary) {
  summary["sycl"] = sycl.version + ", " + sycl.path.string();
  if (const auto adapter = ur_adapter_path(toolchain.settings())) summary["ur_adapter"] = *adapter;
}

void configure_sycl(Toolchain& toolchain, CMakeLines& lines) {
  lines.after += cmake_set("PACELINE_SYCL_ROOT", sycl_root(toolchain.settings()).value());
}

const std::vector<BackendTools>& tools_table() {
  static const std::vector<BackendTools> table{
      {.backend = "omp", .check = check_omp},
      {.backend = "omp-target",
       .check = check_omp_target,
       .may_have_device = may_offload,
       .line_table_flag =
           [](const Toolchain& toolchain) {
             return toolchain.cxx().is_clang ? toolchain.line_table_flag() : "";
           },
       .gpu_architectures = own_gpu_architectures},
      {.backend = "opencl", .check = check_opencl},
      {.backend = "cuda",
       .check = check_cuda,
       .may_have_device = has_nvidia_driver,
       .compiler_title = "CUDA compiler",
       .find_compiler = [](const BuildSettings& settings) { return find_nvcc(settings.folder); },
       .add_to_summary = add_cuda_to_summary,
       .find_host_compiler = find_cuda_host_compiler,
       .own_settings = {"cudaflags"},
       .configure = configure_cuda,
       .line_table_flag =
           [](const Toolchain& toolchain) {
             return std::string(sets_debug_level(toolchain.cuda_flags()) ? "" : "-Xcompiler=-g1");
           },
       .gpu_architectures = own_gpu_architectures},
      {.backend = "sycl",
       .check = check_sycl,
       .compiler_title = "SYCL compiler",
       .find_compiler = find_sycl_compiler,
       .add_to_summary = add_sycl_to_summary,
       .own_settings = {"sycl", "ur", "adapter"},
       .configure = configure_sycl,
       .line_table_flag = [](const Toolchain&) { return std::string(); }}};
  return table;
}

}  // namespace

const BackendTools& tools_of(std::string_view backend) {
  static const BackendTools none;
  const auto found = std::ranges::find(tools_table(), backend, &BackendTools::backend);
  return found == tools_table().end() ? none : *found;
}

bool replaces_cxx(std::string_view backend) {
  return tools_of(backend).find_compiler != nullptr && !backend_is(backend, &Backend::has_language);
}

Unavailable check_toolchain(const Backend& backend, Toolchain& toolchain) {
  const auto check = tools_of(backend.name).check;
  return check == nullptr ? Unavailable() : check(toolchain);
}

bool may_have_device(const Backend& backend, Toolchain& toolchain) {
  const auto look = tools_of(backend.name).may_have_device;
  return look == nullptr || look(toolchain);
}

std::set<std::string> settings_reaching_backend(std::string_view backend,
                                                const BuildSettings& settings) {
  const BackendTools& tools = tools_of(backend);
  const Strings linked = shell_words(settings.link);
  const auto is_c = [](const std::string& word) { return word.ends_with(".c"); };
  const auto is_file = [](const std::string& word) { return !word.starts_with('-'); };
  std::set<std::string> reached(tools.own_settings.begin(), tools.own_settings.end());
  reached.insert("link");
  if (!replaces_cxx(backend)) reached.insert("cxx");
  if (!backend_is(backend, &Backend::has_language) || std::ranges::any_of(linked, is_file) ||
      !preprocessor_flags(shell_words(settings.cxxflags)).empty()) {
    reached.insert("cxxflags");
  }
  if (std::ranges::any_of(linked, is_c)) reached.insert({"cc", "cflags"});
  return reached;
}

std::vector<TitledCompiler> backend_compilers(Toolchain& toolchain) {
  std::vector<TitledCompiler> found;
  for (const BackendTools& tools : tools_table()) {
    if (const auto& compiler = toolchain.own_compiler(tools.backend))
      found.push_back({tools.compiler_title, *compiler});
  }
  return found;
}

}  // namespace paceline

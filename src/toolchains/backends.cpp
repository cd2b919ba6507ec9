#include "toolchains/backends.hpp"

#include <algorithm>
#include <array>

#include "protocol/plan.hpp"
#include "toolchains/sycl.hpp"

namespace paceline {
namespace {

Unavailable unavailable_unless(bool present, const char* lack) {
  return present ? Unavailable() : Unavailable(lack);
}

bool has_package(Toolchain& toolchain, const std::string& header, const std::string& library) {
  if (!toolchain.has_header(header)) return false;
  const std::optional<Target>& target = toolchain.settings().target;
  return !target || target->cxx.empty() || toolchain.has_library_file(library + ".so") ||
         toolchain.has_library_file(library + ".a");
}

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

Unavailable check_cuda(Toolchain& toolchain) {
  return unavailable_unless(toolchain.nvcc().has_value(),
                            "there is no nvcc; install NVIDIA's CUDA toolkit, 12 or later");
}

Unavailable check_sycl(Toolchain& toolchain) {
  return unavailable_unless(toolchain.sycl().has_value(),
                            "there is no icpx; install Intel's oneAPI compiler or conda-forge's "
                            "dpcpp_linux-64, and name its root with --sycl");
}

constexpr std::array backend_table{
    Backend{"serial", [](Toolchain&) { return Unavailable(); }},
    Backend{"omp", check_omp},
    Backend{"omp-target", check_omp_target,
            "it needs an NVIDIA GPU, or --cxx clang++ to offload to the CPU", may_offload},
    Backend{"opencl", check_opencl,
            "install the GPU's OpenCL driver, or pocl-opencl-icd for the CPU",
            [](Toolchain&) { return true; }},
    Backend{"cuda", check_cuda, "it needs an NVIDIA GPU and its driver", has_nvidia_driver},
    Backend{"sycl", check_sycl,
            "install the GPU's Level Zero or OpenCL driver, or intel-opencl-rt for the CPU",
            [](Toolchain&) { return true; }},
};

fs::path cuda_folder(Toolchain& toolchain) {
  return fs::canonical(toolchain.nvcc().value().path).parent_path().parent_path();
}

Unavailable check_cublas(Toolchain& toolchain) {
  const bool present =
      toolchain.nvcc() && (fs::exists(cuda_folder(toolchain) / "include/cublas_v2.h") ||
                           toolchain.has_header("cublas_v2.h"));
  return unavailable_unless(present, "there is no cuBLAS; install it with the CUDA toolkit");
}

Strings cublas_flags(Toolchain& toolchain) {
  const std::string folder = cuda_folder(toolchain) / "lib64";
  return {"-L" + folder, "-Wl,-rpath," + folder, "-lcublas"};
}

// A process has one loader, so it is the one that the SYCL runtime uses.
fs::path ur_loader(Toolchain& toolchain) {
  return sycl_root(toolchain.settings()).value() / "lib/libur_loader.so.0";
}

Unavailable check_ur_loader(Toolchain& toolchain) {
  return unavailable_unless(
      toolchain.sycl() && fs::exists(ur_loader(toolchain)),
      "there is no libur_loader; it comes with the SYCL compiler, 2025 or later");
}

}  // namespace

Strings backend_names() {
  Strings names;
  for (const Backend& backend : backend_table) names.emplace_back(backend.name);
  return names;
}

const Backend* find_backend(const std::string& name) {
  const auto* found = std::ranges::find(backend_table, name, &Backend::name);
  return found == backend_table.end() ? nullptr : found;
}

const std::vector<OptionalLibrary>& optional_libraries() {
  static const std::vector<OptionalLibrary> libraries{
      {"Highway",
       {{"serial", "tuned"}, {"omp", "tuned"}},
       [](Toolchain& toolchain) {
         return unavailable_unless(has_package(toolchain, "hwy/highway.h", "libhwy"),
                                   "there is no Highway; install libhwy-dev");
       },
       [](Toolchain&) { return Strings{"-lhwy"}; }},
      {"OpenBLAS",
       {{"serial", "vendor"}, {"omp", "vendor"}},
       [](Toolchain& toolchain) {
         return unavailable_unless(has_package(toolchain, "openblas_config.h", "libopenblas"),
                                   "there is no OpenBLAS; install libopenblas-dev");
       },
       [](Toolchain&) { return Strings{"-lopenblas"}; }},
      {"cuBLAS and CUB", {{"cuda", "vendor"}}, check_cublas, cublas_flags},
      {"Unified Runtime",
       {{"sycl", "ur"}},
       check_ur_loader,
       [](Toolchain& toolchain) { return Strings{ur_loader(toolchain)}; }},
      {"Google Benchmark",
       {{gbench_driver, portable_variant}},
       [](Toolchain& toolchain) {
         return unavailable_unless(has_package(toolchain, "benchmark/benchmark.h", "libbenchmark"),
                                   "there is no Google Benchmark; install libbenchmark-dev");
       },
       [](Toolchain&) { return Strings{"-lbenchmark_main", "-lbenchmark", "-pthread"}; }},
  };
  return libraries;
}

}  // namespace paceline

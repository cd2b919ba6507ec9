// The libraries that variants may use: how each is found, and the flags that it takes.
#include <fmt/format.h>

#include "protocol/plan.hpp"
#include "toolchains/backends.hpp"

namespace paceline {
namespace {

// One of the CUDA toolkit's. They are slow to load, so a program gets only those that it calls.
OptionalLibrary cuda_library(const char* name, const char* header, const Strings& stems) {
  const auto toolkit = [](Toolchain& toolchain) {
    return fs::canonical(toolchain.own_compiler("cuda").value().path).parent_path().parent_path();
  };
  const auto check = [=](Toolchain& toolchain) {
    const bool is_present =
        toolchain.own_compiler("cuda") &&
        (fs::exists(toolkit(toolchain) / "include" / header) || toolchain.has_header(header));
    return unavailable_unless(
        is_present,
        fmt::format("there is no {}; install lib{}-dev, of the CUDA toolkit", name, stems.front()));
  };
  const auto link_flags = [=](Toolchain& toolchain) {
    const std::string folder = toolkit(toolchain) / "lib64";
    return Strings{"-L" + folder, "-Wl,-rpath," + folder,
                   "-Wl,--push-state,--as-needed,-l" + join(stems, ",-l") + ",--pop-state"};
  };
  return {name, {{"cuda", "vendor"}}, check, link_flags, nullptr, stems.front()};
}

// A process has one loader, so it is the one that the SYCL runtime uses.
fs::path ur_loader(Toolchain& toolchain) {
  return sycl_root(toolchain.settings()).value() / "lib/libur_loader.so.0";
}

Unavailable check_ur_loader(Toolchain& toolchain) {
  return unavailable_unless(
      toolchain.own_compiler("sycl") && fs::exists(ur_loader(toolchain)),
      "there is no libur_loader; it comes with the SYCL compiler, 2025 or later");
}

// One that Debian packages as lib`stem`-dev.
OptionalLibrary packaged_library(const char* name, const Columns& needed_by, const char* header,
                                 const char* stem, const Strings& link_flags,
                                 const char* header_mark = "") {
  const auto check = [=](Toolchain& toolchain) {
    const std::optional<Target>& target = toolchain.settings().target;
    const auto has_file = [&](const char* ending) {
      return toolchain.has_library_file(fmt::format("lib{}{}", stem, ending));
    };
    const bool is_present = toolchain.has_header(header) &&
                            (!target || target->cxx.empty() || has_file(".so") || has_file(".a"));
    return unavailable_unless(is_present,
                              fmt::format("there is no {}; install lib{}-dev", name, stem));
  };
  return {name, needed_by, check, [=](Toolchain&) { return link_flags; }, nullptr, header_mark};
}

// Eigen is installed in a folder of its own below those that compilers search, with this file.
constexpr const char* eigen_signature = "eigen3/signature_of_eigen3_matrix_library";

Unavailable check_eigen(Toolchain& toolchain) {
  return unavailable_unless(
      toolchain.has_header("Eigen/Core") || toolchain.find_header(eigen_signature),
      "there is no Eigen; install libeigen3-dev");
}

Strings eigen_flags(Toolchain& toolchain) {
  if (toolchain.has_header("Eigen/Core")) return {};
  return {"-isystem" + toolchain.find_header(eigen_signature).value().parent_path().string()};
}

// Where a file STEM.cpu.VARIANT.cpp runs.
Columns cpu_columns(const std::string& variant) {
  Columns columns;
  for (const std::string& name : backend_names(&Backend::runs_plain_code))
    columns.push_back({name, variant});
  return columns;
}

}  // namespace

const std::vector<OptionalLibrary>& optional_libraries() {
  static const std::vector<OptionalLibrary> libraries{
      packaged_library("Highway", cpu_columns("tuned"), "hwy/highway.h", "hwy", {"-lhwy"}),
      packaged_library("OpenBLAS", cpu_columns("vendor"), "openblas_config.h", "openblas",
                       {"-lopenblas"}, "blas"),
      {"Eigen", cpu_columns("vendor"), check_eigen, [](Toolchain&) { return Strings(); },
       eigen_flags, "Eigen/"},
      cuda_library("cuBLAS", "cublas_v2.h", {"cublas", "cublasLt"}),
      cuda_library("cuSPARSE", "cusparse.h", {"cusparse"}),
      {"Unified Runtime",
       {{"sycl", "ur"}},
       check_ur_loader,
       [](Toolchain& toolchain) { return Strings{ur_loader(toolchain)}; }},
      packaged_library("Google Benchmark", {{gbench_driver, portable_variant}},
                       "benchmark/benchmark.h", "benchmark",
                       {"-lbenchmark_main", "-lbenchmark", "-pthread"}),
  };
  return libraries;
}

}  // namespace paceline

#include "backends/backend.hpp"

#include <algorithm>
#include <array>

namespace paceline {
namespace {

// The colours are from the palette of output/figures/pens.hpp.
constexpr std::array backend_table{
    Backend{.name = "serial",
            .colour = "#777777",  // grey
            .sanitizer = Backend::Sanitizer::host,
            .is_reference = true,
            .runs_plain_code = true},
    Backend{.name = "omp",
            .colour = "#0072b2",  // blue
            .sanitizer = Backend::Sanitizer::host,
            .has_threads = true,
            .runs_plain_code = true},
    Backend{.name = "omp-target",
            .colour = "#56b4e9",  // sky
            .processor = Backend::Processor::any_device,
            .device_advice = "it needs an NVIDIA GPU, or --cxx clang++ to offload to the CPU",
            .nvidia_compiler_test = R"sh("$cxx" --version | grep -q clang ||
                [ -x "$("$cxx" -print-prog-name=accel/nvptx-none/mkoffload)" ])sh"},
    Backend{.name = "opencl",
            .colour = "#e69f00",  // orange
            .processor = Backend::Processor::any_device,
            .device_advice = "install the GPU's OpenCL driver, or pocl-opencl-icd for the CPU"},
    Backend{.name = "cuda",
            .colour = "#009e73",  // green
            .processor = Backend::Processor::gpu,
            .sanitizer = Backend::Sanitizer::compute_sanitizer,
            .language = "CUDA",
            .extension = ".cu",
            .device_advice = "it needs an NVIDIA GPU and its driver",
            .nvidia_compiler_test = R"sh([ -x "$(command -v "${CUDACXX:-nvcc}")" ] ||
                [ -x "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" ])sh"},
    Backend{.name = "sycl",
            .colour = "#cc79a7",  // purple
            .processor = Backend::Processor::any_device,
            .device_advice =
                "install the GPU's Level Zero or OpenCL driver, or intel-opencl-rt for the CPU"},
};

}  // namespace

std::span<const Backend> all_backends() {
  return backend_table;
}

std::vector<std::string> backend_names(bool Backend::* property) {
  std::vector<std::string> names;
  for (const Backend& backend : backend_table) {
    if (property == nullptr || backend.*property) names.emplace_back(backend.name);
  }
  return names;
}

const Backend* find_backend(std::string_view name) {
  const auto* found = std::ranges::find(backend_table, name, &Backend::name);
  return found == backend_table.end() ? nullptr : found;
}

const Backend& reference_backend() {
  return *std::ranges::find_if(backend_table, &Backend::is_reference);
}

std::vector<std::string> source_extensions() {
  std::vector<std::string> extensions{".cpp", ".cc", ".cxx"};
  for (const Backend& backend : backend_table) {
    if (!backend.extension.empty()) extensions.emplace_back(backend.extension);
  }
  return extensions;
}

const Backend* backend_of_source(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  const auto* found = std::ranges::find(backend_table, extension, &Backend::extension);
  return extension.empty() || found == backend_table.end() ? nullptr : found;
}

}  // namespace paceline

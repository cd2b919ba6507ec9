#include "kinds/futhark/backends.hpp"

#include <algorithm>
#include <array>

#include "process/files.hpp"

namespace paceline {
namespace {

// WSL2 has /dev/dxg for every make of GPU.
bool has_gpu_node(const char* node) {
  return fs::exists(node) || fs::exists("/dev/dxg");
}

constexpr std::array futhark_backend_table{
    FutharkBackend{.name = "c", .is_default = true},
    FutharkBackend{.name = "multicore", .is_default = true, .has_threads = true},
    FutharkBackend{.name = "ispc", .is_default = true, .has_threads = true, .tool = "ispc"},
    FutharkBackend{.name = "opencl", .is_default = true, .has_device = true},
    FutharkBackend{.name = "cuda",
                   .is_default = true,
                   .has_device = true,
                   .may_have_device = [] { return has_gpu_node("/dev/nvidiactl"); }},
    FutharkBackend{.name = "hip",
                   .is_default = true,
                   .has_device = true,
                   .may_have_device = [] { return has_gpu_node("/dev/kfd"); }},
    FutharkBackend{.name = "python"},

};

}  // namespace

std::span<const FutharkBackend> futhark_backends() {
  return futhark_backend_table;
}

const FutharkBackend* find_futhark_backend(const std::string& name) {
  const auto* found = std::ranges::find(futhark_backend_table, name, &FutharkBackend::name);
  return found == futhark_backend_table.end() ? nullptr : found;
}

}  // namespace paceline

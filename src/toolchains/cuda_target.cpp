#include "toolchains/cuda_target.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "process/child.hpp"

namespace paceline {
namespace {

// From Hopper on, some instructions, such as wgmma, exist only in a target whose name ends in "a".
constexpr int first_with_own_target = 90;

bool names_architecture(const std::string& flag) {
  constexpr std::array options{"-arch", "--gpu-architecture", "-gencode", "--generate-code"};
  return std::ranges::any_of(options, [&](const char* option) { return flag.starts_with(option); });
}

bool user_names_architecture(const Toolchain& toolchain) {
  const std::string added =
      variable_or("NVCC_PREPEND_FLAGS", "") + " " + variable_or("NVCC_APPEND_FLAGS", "");
  return std::ranges::any_of(toolchain.cuda_flags(), names_architecture) ||
         std::ranges::any_of(split(added, ' '), names_architecture);
}

GpuKinds kinds_printed_by(const Strings& argv) {
  const Finished asked = run_tool({argv}, after_seconds(60));
  return asked.exit.ok() ? gpu_kinds_in(asked.output) : GpuKinds();
}

// nvcc's own query starts the driver, which is slow. It is needed where there is no nvidia-smi, and
// where CUDA_VISIBLE_DEVICES, which nvidia-smi ignores, may hide a kind of GPU.
GpuKinds own_gpu_kinds(const Compiler& nvcc) {
  GpuKinds listed = gpu_kinds_in(split(own_gpu_architectures() + " ", ' ').front());
  const bool may_hide = listed.size() > 1 && !variable_or("CUDA_VISIBLE_DEVICES", "").empty();
  if (!listed.empty() && !may_hide) return listed;
  const fs::path query = fs::canonical(nvcc.path).parent_path() / "__nvcc_device_query";
  const GpuKinds visible = fs::exists(query) ? kinds_printed_by({query}) : GpuKinds();
  return visible.empty() ? listed : visible;
}

Strings default_architecture_flags(const std::optional<Target>& target, const Compiler& nvcc) {
  const GpuKinds gpus = target ? gpu_kinds_in(target->cuda_architecture) : own_gpu_kinds(nvcc);
  if (gpus.empty()) return {"-arch=native"};
  return gpu_architecture_flags(gpus, kinds_printed_by({nvcc.path, "--list-gpu-code"}));
}

}  // namespace

GpuKinds gpu_kinds_in(std::string_view text) {
  GpuKinds kinds;
  for (const std::string& word : split(replace_all(replace_all(text, "sm_", ""), "\n", ","), ',')) {
    const long kind = std::strtol(word.c_str(), nullptr, 10);
    if (kind > 0) kinds.insert(static_cast<int>(kind));
  }
  return kinds;
}

// -arch=sm_90a would compile for plain sm_90 as well, which refuses those instructions.
Strings gpu_architecture_flags(const GpuKinds& gpus, const GpuKinds& known_to_nvcc) {
  Strings flags;
  for (const int gpu : gpus) {
    const auto newer = known_to_nvcc.upper_bound(gpu);
    std::string flag;
    if (newer != known_to_nvcc.begin() && !known_to_nvcc.contains(gpu)) {
      flag = fmt::format("-gencode=arch=compute_{0},code=compute_{0}", *std::prev(newer));
    } else if (gpu >= first_with_own_target) {
      flag = fmt::format("-gencode=arch=compute_{0}a,code=sm_{0}a", gpu);
    } else if (gpus.size() > 1) {
      flag = fmt::format("-gencode=arch=compute_{0},code=sm_{0}", gpu);
    } else {
      flag = fmt::format("-arch=sm_{}", gpu);
    }
    if (std::ranges::count(flags, flag) == 0) flags.push_back(flag);
  }
  return flags;
}

Strings nvcc_flags(const Toolchain& toolchain, const Compiler& nvcc) {
  Strings flags = toolchain.cuda_flags();
  if (user_names_architecture(toolchain)) return flags;
  const std::optional<Target>& target = toolchain.settings().target;
  static std::map<std::pair<fs::path, std::string>, Strings> known;
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  Strings& added = known[{nvcc.path, target ? target->cuda_architecture : "own"}];
  if (added.empty()) added = default_architecture_flags(target, nvcc);
  flags.insert(flags.begin() + 1, added.begin(), added.end());  // after -O3
  return flags;
}

}  // namespace paceline

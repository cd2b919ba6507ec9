// What -march=native and -arch=native stand for here. Machines that differ may share a workdir.
#include <algorithm>
#include <array>
#include <set>

#include "process/child.hpp"
#include "process/files.hpp"
#include "toolchains/compiler.hpp"

namespace paceline {
namespace {

std::string ask_gpu_architectures() {
  const Finished asked = run_tool(
      {{"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"}}, after_seconds(60));
  if (!asked.exit.ok()) return "";
  std::set<std::string> kinds;
  for (const std::string& line : split(trim(asked.output), '\n'))
    kinds.insert("sm_" + replace_all(trim(line), ".", ""));
  const std::string all = join({kinds.begin(), kinds.end()}, ",");
  // nvidia-smi lists the GPUs that are hidden from nvcc too.
  const std::string visible = variable_or("CUDA_VISIBLE_DEVICES", "");
  return kinds.size() > 1 && !visible.empty() ? all + " (GPU " + visible + ")" : all;
}

}  // namespace

std::string processor_kind(const std::string& cpuinfo) {
  constexpr std::array keys{"model name",  "flags",    "CPU implementer", "CPU architecture",
                            "CPU variant", "CPU part", "Features",        "cpu",
                            "isa",         "uarch"};
  std::set<std::string> lines;
  for (const std::string& line : split(cpuinfo, '\n')) {
    const std::string key(trim(std::string_view(line).substr(0, line.find(':'))));
    if (std::ranges::count(keys, key) > 0) lines.insert(line);
  }
  return join({lines.begin(), lines.end()}, "\n");
}

const std::string& own_processor_kind() {
  static const std::string kind = processor_kind(read_file("/proc/cpuinfo"));
  return kind;
}

const std::string& own_gpu_architectures() {
  static const std::string architectures = ask_gpu_architectures();
  return architectures;
}

}  // namespace paceline

// One sweep of memory in OpenCL C, with several 16-byte accesses in flight for each item.
#include <map>
#include <paceline/paceline.hpp>

#include "tuned/sweeps.hpp"

namespace paceline::suites {
namespace {

// NEW is the pattern's value at `at`. A group takes DEPTH consecutive stretches of its own size.
constexpr const char* source = R"(
kernel void sweep(long packs, global const uint4* restrict x, global const uint4* restrict y,
                  global uint4* restrict out) {
  const int items = get_local_size(0), own = get_local_id(0);
  const long first = get_group_id(0) * (long)(items * DEPTH) + own;
  uint4 values[DEPTH];
#pragma unroll
  for (int d = 0; d < DEPTH; ++d) {
    const long at = first + d * items;
    values[d] = at < packs ? NEW : (uint4)(0);
  }
#if SUMS
  local uint parts[256];
#pragma unroll
  for (int d = 1; d < DEPTH; ++d) values[0] += values[d];
  parts[own] = values[0].x + values[0].y + values[0].z + values[0].w;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint total = 0;
  for (int i = own; own < 16 && i < items; i += 16) total += parts[i];
  if (own < 16) parts[own] = total;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (own > 0) return;
  for (int i = 1; i < min(items, 16); ++i) total += parts[i];
  atomic_add((volatile global uint*)out, total);
#else
#pragma unroll
  for (int d = 0; d < DEPTH; ++d) {
    if (first + d * items < packs) out[first + d * items] = values[d];
  }
#endif
}
)";

long depth_of(Pattern pattern) {
  return pattern == Pattern::read ? 8 : 1;
}

const opencl::Kernel& kernel_for(Pattern pattern) {
  static const std::map<Pattern, std::string> formulas{{Pattern::read, "x[at]"},
                                                       {Pattern::copy, "x[at]"},
                                                       {Pattern::add, "x[at] + y[at]"},
                                                       {Pattern::update, "out[at] + 1"},
                                                       {Pattern::accumulate, "out[at] + x[at]"}};
  static std::map<Pattern, opencl::Kernel> kernels;
  if (const auto found = kernels.find(pattern); found != kernels.end()) return found->second;
  const std::string macros = "#define NEW (" + formulas.at(pattern) + ")\n#define DEPTH " +
                             std::to_string(depth_of(pattern)) + "\n#define SUMS " +
                             (pattern == Pattern::read ? "1" : "0");
  return kernels.try_emplace(pattern, macros + source, "sweep").first->second;
}

// OpenCL names no cache levels, so there is always one pass.
void sweeps(const Sweeps& job) {
  const opencl::Kernel& kernel = kernel_for(job.pattern);
  const long packs = job.n / 4;
  const detail::Grid group = detail::group_within({1, 1, 256}, kernel.most_items());
  const long groups = detail::groups_over(packs, group.inner * depth_of(job.pattern));
  kernel.enqueue({1, 1, groups}, group, packs, job.x, job.y, job.out);
}

PACELINE_REPLACE(Sweeps, sweeps);

}  // namespace
}  // namespace paceline::suites

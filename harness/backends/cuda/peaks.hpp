// The most arithmetic that one multiprocessor of an NVIDIA GPU does in a cycle.
#pragma once

namespace paceline::detail {

struct FlopsPerCycle {
  double full;  // f32 or f64
  double half;  // dense f16 or bf16, on the tensor cores
};

// Of the largest chip with this major compute capability. From Blackwell on, cuBLAS may build f32
// and f64 products from three or more narrower ones, on the tensor cores.
constexpr FlopsPerCycle nvidia_flops_per_cycle(int major) {
  if (major <= 6) return {256, 512};
  if (major == 7) return {256, 1024};
  if (major == 8) return {256, 2048};
  if (major == 9) return {256, 4096};
  const double half = major <= 12 ? 16384 : 65536;
  return {half / 3, half};
}

}  // namespace paceline::detail

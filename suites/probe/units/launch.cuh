// Chooses the fastest matrix instruction that the device, and this build for it, have.
#pragma once

#include <paceline/variant.hpp>

#include "warp_products.cuh"
#include "warpgroup_products.cuh"

namespace paceline::suites {

template <void (*Kernel)(RepeatedProduct)>
void launch_products(const RepeatedProduct& job) {
  Kernel<<<job.blocks, RepeatedProduct::threads, 0, stream()>>>(job);
}

template <Units Kind>
Instruction best_instruction() {
  if constexpr (Kind != Units::f64) {
    if (has_warpgroup_instructions())
      return {"wgmma", multiprocessors(), launch_products<add_in_warpgroups<Kind>>};
  }
  if (!has_warp_instructions<Kind>()) return {};
  return {"mma.sync", multiprocessors(), launch_products<add_in_warps<Kind>>};
}

}  // namespace paceline::suites

// Chooses the team that suits a row's length, and launches the kernel of row_kernel.cuh.
#pragma once

#include <algorithm>
#include <bit>
#include <paceline/variant.hpp>

#include "row_kernel.cuh"

namespace paceline::suites {

template <int Packs, Rows Shape, typename Operation, typename Real>
void launch_teams(long blocks, long threads, const Operation& operation, long rows, long columns,
                  const Real* x, Real* y) {
  threads = std::max(threads, Shape == Rows::aligned ? 1L : 16L);
  threads = threads > 32 ? divide_up(threads, 32) * 32 : std::bit_ceil<unsigned>(threads);
  const long block_rows = threads > 32 ? 1 : 128 / threads;
  cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
  cluster.val.clusterDim = {static_cast<unsigned>(blocks), 1, 1};
  const cudaLaunchConfig_t config{.gridDim = dim3(divide_up(rows, block_rows) * blocks),
                                  .blockDim = dim3(threads, block_rows),
                                  .stream = stream(),
                                  .attrs = &cluster,
                                  .numAttrs = blocks > 1 ? 1U : 0U};
  check(cudaLaunchKernelEx(&config, map_rows<Operation, Packs, Shape>, operation, rows, columns, x,
                           y));
}

template <typename Operation, typename Real>
void launch_rows(const Operation& operation, long rows, long columns, const Real* x, Real* y) {
  const long packs = columns / Packed<Real>::size;
  const auto launch = [&]<Rows Shape>() {
    if (packs <= 1024)
      return launch_teams<2, Shape>(1, divide_up(packs, 2), operation, rows, columns, x, y);
    if (packs <= 2048)
      return launch_teams<4, Shape>(1, divide_up(packs, 4), operation, rows, columns, x, y);
    const long blocks = std::bit_ceil<unsigned long>(divide_up(packs, 4096));
    if (blocks <= 8)
      return launch_teams<8, Shape>(blocks, divide_up(packs, 8 * blocks), operation, rows, columns,
                                    x, y);
    launch_teams<4, Rows::any>(8, 512, operation, rows, columns, x, y);
  };
  if (columns % Packed<Real>::size == 0)
    launch.template operator()<Rows::aligned>();
  else
    launch.template operator()<Rows::ragged>();
}

}  // namespace paceline::suites

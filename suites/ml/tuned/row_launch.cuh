// Chooses the team that suits a row's length, and launches the kernel of row_kernel.cuh.
#pragma once

#include <algorithm>
#include <bit>
#include <paceline/variant.hpp>

#include "row_kernel.cuh"

namespace paceline::suites {

template <typename Operation, typename Real = typename Operation::Real>
struct RowLaunch {
  void run() const {
    if (columns % Packed<Real>::size == 0) {
      choose_team<Rows::aligned>();
    } else {
      choose_team<Rows::ragged>();
    }
  }

  // A cluster's barrier is slow, so a row gets one block for as long as that holds it.
  template <Rows Shape>
  void choose_team() const {
    static const long cluster = compiled_generation(map_rows<Operation, 8, Shape>) >= 90 ? 8 : 1;
    const long packs = columns / Packed<Real>::size;
    const long block_packs = 8 * most_threads(8, Shape);
    if (packs <= 4 * most_threads(4, Shape)) {
      launch<4, Shape>(1, divide_up(packs, 4));
    } else if (packs <= cluster * block_packs) {
      const long blocks = packs <= block_packs ? 1 : cluster;
      launch<8, Shape>(blocks, divide_up(packs, 8 * blocks));
    } else {
      launch<4, Rows::any>(cluster, 512);
    }
  }

  // A row gets `blocks` blocks of at least `threads` threads.
  template <int Packs, Rows Shape>
  void launch(long blocks, long threads) const {
    threads = std::max(threads, Shape == Rows::aligned ? 1L : 16L);
    threads = threads > 32 ? divide_up(threads, 32) * 32 : std::bit_ceil<unsigned>(threads);
    const long block_rows = threads > 32 ? 1 : 128 / threads;

    // Half of the blocks that run at once. Further ahead, the data are evicted before their use.
    constexpr int most = most_threads(Packs, Shape);
    const long resident = most * resident_blocks(most) / (threads * block_rows);
    const Lookahead lookahead{multiprocessors() * resident / 2,
                              static_cast<int>(block_rows * columns / blocks)};

    cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {static_cast<unsigned>(blocks), 1, 1};
    const cudaLaunchConfig_t config{.gridDim = dim3(divide_up(rows, block_rows) * blocks),
                                    .blockDim = dim3(threads, block_rows),
                                    .stream = stream(),
                                    .attrs = &cluster,
                                    .numAttrs = blocks > 1 ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, map_rows<Operation, Packs, Shape>, operation, lookahead, rows,
                             columns, x, y));
  }

  Operation operation;
  long rows;
  long columns;
  const Real* x;
  Real* y;
};

}  // namespace paceline::suites

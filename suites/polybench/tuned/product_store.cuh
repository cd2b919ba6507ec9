// The last step of a matrix product in CUDA: C = alpha·sums + beta·C.
#pragma once

#include "../../common/cuda_device.cuh"
#include "product.hpp"

namespace paceline::suites {

// For `Width` elements of a row.
template <int Width, typename Real>
__device__ void finish_elements(const Product<Real>& product, long row, long column,
                                const Real* sums) {
  auto& place = pack_at<Width>(product.c + row * product.row_length + column);
  auto piece = product.beta == 0 ? Pack<Real, Width>{} : place;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    piece.at[lane] = product.alpha * sums[lane] + product.beta * piece.at[lane];
  place = piece;
}

}  // namespace paceline::suites

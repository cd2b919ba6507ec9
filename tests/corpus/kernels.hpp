// Right portable kernels, which the corpus calls in right and in wrong ways.
#pragma once

#include <paceline/paceline.hpp>

PACELINE_KERNEL(Fill, (long i, real value, real* y), { y[i] = value; });
PACELINE_KERNEL(Scale, (long i, real factor, const real* x, real* y), { y[i] = factor * x[i]; });
PACELINE_KERNEL(Add, (long i, const real* x, const real* z, real* y), { y[i] = x[i] + z[i]; });
PACELINE_SUM(Total, (long i, const real* x), { return x[i]; });

PACELINE_KERNEL(AddToRows, (long i, long k, long width, const real* x, real* sums),
                { atomic_add(&sums[i], x[i * width + k]); });

// The first `count` terms of each row, whose elements lie `step` apart.
PACELINE_KERNEL(Multiply,
                (long i, long count, long row_step, long step, const real* matrix, const real* x,
                 real* y),
                {
                  real total = 0;
                  for (long k = 0; k < count; ++k) total += matrix[i * row_step + k * step] * x[k];
                  y[i] = total;
                });

// Taylor's series of exp about 1: as exact as a float between 0.5 and 1.5, and nowhere else.
PACELINE_KERNEL(ExpNearOne, (long i, const real* x, real* y), {
  real series = 1;
  for (int k = 9; k > 0; --k) series = 1 + series * (x[i] - 1) / (real)k;
  y[i] = (real)2.718281828F * series;
});

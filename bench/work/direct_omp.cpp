// The loops of direct.hpp in OpenMP.
#include "direct.hpp"

void direct_triad(long n, const float* x, const float* y, float* z) {
#pragma omp parallel for simd
  for (long i = 0; i < n; ++i) z[i] = x[i] + 3 * y[i];
}

void direct_stencil(long n, const float* from, float* to) {
#pragma omp parallel for
  for (long i = 0; i < n; ++i) {
#pragma omp simd
    for (long j = 0; j < n; ++j) {
      const long at = (i + 1) * (n + 2) + j + 1;
      to[i * n + j] = from[at] + from[at - 1] + from[at + 1] + from[at - n - 2] + from[at + n + 2];
    }
  }
}

void direct_product(long n, const float* a, const float* b, float* c) {
#pragma omp parallel for
  for (long i = 0; i < n; ++i) {
    for (long j = 0; j < n; ++j) c[i * n + j] = 0;
    for (long k = 0; k < n; ++k) {
#pragma omp simd
      for (long j = 0; j < n; ++j) c[i * n + j] += a[i * n + k] * b[k * n + j];
    }
  }
}

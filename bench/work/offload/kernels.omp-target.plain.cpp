// The same kernels as a textbook writes them: each is one combined construct.
#include <omp.h>

#include <paceline/variant.hpp>

namespace {

void add(long n, const float* x, float* y) {
#pragma omp target teams distribute parallel for simd is_device_ptr(x, y)
  for (long i = 0; i < n; ++i) y[i] += x[i];
}

void total(long n, float* result, const float* x) {
  double sum = 0;
#pragma omp target teams distribute parallel for simd is_device_ptr(x) reduction(+ : sum)
  for (long i = 0; i < n; ++i) sum += x[i];
  auto narrowed = static_cast<float>(sum);
  omp_target_memcpy(result, &narrowed, sizeof narrowed, 0, 0, omp_get_default_device(),
                    omp_get_initial_device());
}

void chain(long n, long steps, const unsigned* x, unsigned* y) {
#pragma omp target teams distribute parallel for simd is_device_ptr(x, y)
  for (long i = 0; i < n; ++i) {
    unsigned value = x[i];
    for (long step = 0; step < steps; ++step) value = value * 5 + 1;
    y[i] = value;
  }
}

PACELINE_REPLACE(Add, add);
PACELINE_REPLACE(Total, total);
PACELINE_REPLACE(Chain, chain);

}  // namespace

// A launch as one combined construct, for a runtime that starts those quickly, as clang's does.
#pragma once

#include <omp.h>

namespace paceline::backend {

template <typename Points>
void offload(long count, Points points) {
#pragma omp target teams distribute parallel for simd firstprivate(points)
  for (long at = 0; at < count; ++at) points.run(at);
}

template <typename Terms, typename Real>
void offload_sum(long count, Terms terms, Real* result) {
  typename Terms::Total total = 0;
#pragma omp target teams distribute parallel for simd reduction(+ : total) map(tofrom : total) \
    firstprivate(terms)
  for (long at = 0; at < count; ++at) total += terms.term(at);
  Real narrowed = Terms::narrowed(total);
  omp_target_memcpy(result, &narrowed, sizeof narrowed, 0, 0, omp_get_default_device(),
                    omp_get_initial_device());
}

}  // namespace paceline::backend

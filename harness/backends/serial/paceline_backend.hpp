// Launches on one thread.
#pragma once

#include "paceline/host_loops.hpp"

namespace paceline::backend {

// `volatile` keeps the loop out of vector lanes, where two additions could collide.
template <typename T>
T atomic_add(T* target, std::type_identity_t<T> amount) {
  volatile T* place = target;
  const T before = *place;
  *place = before + amount;
  return before;
}

template <typename Kernel, int Dimensions, typename... Args>
void launch(detail::Grid grid, Args... args) {
  for (long i = 0; i < grid.outer; ++i) {
    for (long j = 0; j < grid.middle; ++j) {
      detail::run_row<Kernel, Dimensions>(i, j, 0, grid.inner, args...);
    }
  }
}

template <typename Kernel, typename Real, typename... Args>
void sum(long count, Real* result, Args... args) {
  *result = static_cast<Real>(detail::sum_range<Kernel>(0, count, args...));
}

}  // namespace paceline::backend

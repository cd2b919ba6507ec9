// The atomic addition that the `omp` and `omp-target` back ends share.
#pragma once

#include <type_traits>

namespace paceline::backend {

template <typename T>
T atomic_add(T* target, std::type_identity_t<T> amount) {
  T before{};
#pragma omp atomic capture
  {
    before = *target;
    *target += amount;
  }
  return before;
}

}  // namespace paceline::backend

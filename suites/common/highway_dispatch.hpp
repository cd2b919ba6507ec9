// Chooses among a Highway function's builds: by its type here, and by the processor at run time.
#pragma once

#include <type_traits>

#define PACELINE_EXPORT_BOTH(name) \
  HWY_EXPORT(name##_f32);          \
  HWY_EXPORT(name##_f64)

// NAME_f32 or NAME_f64, as `Real` says.
#define PACELINE_DISPATCH(name, Real)            \
  ([] {                                          \
    if constexpr (std::is_same_v<Real, float>) { \
      return HWY_DYNAMIC_DISPATCH(name##_f32);   \
    } else {                                     \
      return HWY_DYNAMIC_DISPATCH(name##_f64);   \
    }                                            \
  }())

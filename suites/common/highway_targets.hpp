// The instruction sets that tuned code is not compiled for. Include it before any Highway header.
#pragma once

// SVE's vectors cannot be kept in arrays, so Arm uses NEON. SSSE3 and AVX3_DL would add only
// compile time, and Highway 1.0.3 stops with an error where AVX3_DL is the native target.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

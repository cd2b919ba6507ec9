// A hash of 32 bits, for kernels and for their references.
#pragma once

#include <paceline/paceline.hpp>

// Two rounds of shifting and multiplying, with the constants of MurmurHash3's finaliser.
PACELINE_FUNCTION(uint32_t, mixed_bits, (uint32_t bits), {
  const uint32_t once = (bits ^ (bits >> 16)) * 0x85ebca6bU;
  const uint32_t twice = (once ^ (once >> 13)) * 0xc2b2ae35U;
  return twice ^ (twice >> 16);
});

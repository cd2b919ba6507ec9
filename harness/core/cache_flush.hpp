// The cache flush of `--cache cold`: one portable kernel, so that every back end does it alike. It
// only reads, and so leaves no dirty lines for the timed call to write back.
#pragma once

#include "paceline/kernel.hpp"

namespace paceline::detail {

PACELINE_KERNEL_TYPE(real, ReadAll, (long i, const real* values), "(long i, const real* values)",
                     "{ return values[i]; }", { return values[i]; });

inline void read_with_backend(void* floats, long count, void* result) {
  backend::sum<ReadAll<float>>(count, static_cast<float*>(result),
                               static_cast<const float*>(floats));
}

}  // namespace paceline::detail

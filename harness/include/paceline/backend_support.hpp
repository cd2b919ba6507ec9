// What the launch code of all back ends shares.
#pragma once

#include <initializer_list>

#include "paceline/element.hpp"

#ifdef __CUDACC__
#define PACELINE_DEVICE_CODE __device__ __forceinline__
#define PACELINE_SHARED_CODE __host__ __device__
#else
#define PACELINE_DEVICE_CODE [[gnu::always_inline]] inline
#define PACELINE_SHARED_CODE
#endif

namespace paceline::detail {

struct KernelText {
  const char* result;
  const char* name;
  const char* parameters;  // with their parentheses
  const char* body;        // with its braces
};

// The parts of a PACELINE_LOOP.
struct LoopText {
  const char* index;
  const char* first;
  const char* end;
  const char* sum;
  const char* step;    // with its braces
  const char* finish;  // likewise
};

struct StructText {
  const char* name;
  const char* fields;  // with their braces
  unsigned long bytes;
};

// What the macros of kernel.hpp tell the registry.
bool note_kernel();
bool add_helper(const KernelText& helper);
bool add_struct(const StructText& text);

// The extents of a launch, padded at the front with ones. The last index varies fastest.
struct Grid {
  long outer;
  long middle;
  long inner;
};

// Calls a kernel with as many of the three indices as it has dimensions.
template <typename Kernel, int Dimensions, typename... Args>
PACELINE_DEVICE_CODE void call_at([[maybe_unused]] long i, [[maybe_unused]] long j, long k,
                                  Args... args) {
  if constexpr (Dimensions == 1) {
    Kernel::body(k, args...);
  } else if constexpr (Dimensions == 2) {
    Kernel::body(j, k, args...);
  } else {
    Kernel::body(i, j, k, args...);
  }
}

inline constexpr long group_items = 256;

// A GPU's work-group, with as many of its items along the fastest index as suits the grid.
inline Grid group_for(const Grid& grid) {
  const auto fitted = [](long extent, long most) {
    long size = 1;
    while (size < extent && size < most) size *= 2;
    return size;
  };
  constexpr long items = group_items;
  const long inner = fitted(grid.inner, grid.outer * grid.middle >= 8 ? 32 : items);
  const long middle = fitted(grid.middle, items / inner);
  const long outer = fitted(grid.outer, inner * middle >= 4 ? items / inner / middle : 64);
  return {outer, middle, inner};
}

// The same, on a device that takes at most `most_items`.
inline Grid group_within(const Grid& grid, long most_items) {
  Grid group = group_for(grid);
  for (long* side : {&group.outer, &group.middle, &group.inner}) {
    while (*side > 1 && group.outer * group.middle * group.inner > most_items) *side /= 2;
  }
  return group;
}

constexpr long groups_over(long extent, long group) {
  return (extent + group - 1) / group;
}

// A sum on a GPU has two passes: groups leave partial sums, and one group adds those.
inline constexpr long sum_group = 256;
inline constexpr long most_sum_groups = 4096;

constexpr long sum_groups(long count) {
  const long groups = groups_over(count < 1 ? 1 : count, 8 * sum_group);
  return groups < most_sum_groups ? groups : most_sum_groups;
}

}  // namespace paceline::detail

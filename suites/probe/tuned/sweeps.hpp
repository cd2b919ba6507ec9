// The work of probe/bandwidth, as it is handed to a variant.
#pragma once

#include <cstdint>

namespace paceline::suites {

using Word = std::uint32_t;  // whole numbers: every sum is exact, and none drifts

enum class Pattern {
  read,        // out[0] += x[i]
  copy,        // out[i] = x[i]
  add,         // out[i] = x[i] + y[i]
  update,      // out[i] += 1
  accumulate,  // out[i] += x[i]
};

inline constexpr int in_memory = 0;

// `n` is a multiple of this for each of the CPU's threads.
inline constexpr long sweep_step = 256;

// All elements, `passes` times. Operands that the pattern lacks are valid, and not to be used.
struct Sweeps {
  Pattern pattern;
  int level;  // the cache that holds the arrays, or `in_memory`
  long n;
  long passes;
  const Word* x;
  const Word* y;
  Word* out;
};

}  // namespace paceline::suites

// One thread's stream loops, as the table through which an instruction set is chosen at run time.
#pragma once

namespace paceline::suites {

template <typename Real>
struct StreamLoops {
  // A loop ignores the operands that its formula lacks. `out` is aligned to a cache line.
  using Map = void (*)(long n, Real s, const Real* x, const Real* y, Real* out, bool bypass_cache);
  using Total = double (*)(long n, const Real* x, const Real* y);

  Map copy;
  Map scale;
  Map add;
  Map triad;
  Total dot;
  Total sum;
};

}  // namespace paceline::suites

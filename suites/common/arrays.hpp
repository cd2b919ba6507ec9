// Kernels and inputs that benchmarks of several suites need. Matrices are row-major.
#pragma once

#include <paceline/paceline.hpp>
#include <utility>

PACELINE_KERNEL(CopyAll, (long i, const real* from, real* to), { to[i] = from[i]; });

PACELINE_KERNEL(Fill, (long i, real value, real* to), { to[i] = value; });

// Launched over the rows and columns of `to`.
PACELINE_KERNEL(Transpose, (long i, long j, long rows, long columns, const real* from, real* to),
                { to[i * columns + j] = from[j * rows + i]; });

namespace paceline::suites {

// A generator of values in [-size, size).
inline auto around_zero(double size) {
  return [size](Random& random) { return random.uniform(-size, size); };
}

// An input with the values of a host container.
template <typename T, typename Values>
Buffer<T> input_from(Case& c, const std::string& name, const Values& values) {
  return c.input<T>(name, std::ssize(values), [&](long i) { return values[i]; });
}

// `rows` and `columns` are those of `from`.
template <typename Real>
void transpose(long rows, long columns, const Buffer<Real>& from, const Buffer<Real>& to) {
  launch<Transpose<Real>>({columns, rows}, columns, rows, from, to);
}

// Calls `sweep(from, to)` on the two arrays in turn, and leaves the result in `state`. Both start
// alike, so that a sweep need not write the border.
template <typename Real, typename Sweep>
void alternate(long sweeps, const Buffer<Real>& state, const Buffer<Real>& spare, Sweep sweep) {
  launch<CopyAll<Real>>(state.size(), state, spare);
  for (long left = sweeps; left > 0; --left) {
    if (left % 2 == 0) {
      sweep(state, spare);
    } else {
      sweep(spare, state);
    }
  }
}

}  // namespace paceline::suites

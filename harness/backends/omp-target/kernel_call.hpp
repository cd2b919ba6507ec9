// A kernel with its arguments, in the form that a target region takes.
#pragma once

#include "paceline/backend_support.hpp"

namespace paceline::backend {

// A kernel's arguments as a plain struct. g++ 12 crashes on a parameter pack in a target region.
template <typename... Args>
struct Packed {
  template <typename Call, typename... Taken>
  [[gnu::always_inline]] auto apply(long i, long j, long k, Taken... taken) const {
    return Call::call(i, j, k, taken...);
  }
};

template <typename First, typename... Rest>
struct Packed<First, Rest...> {
  template <typename Call, typename... Taken>
  [[gnu::always_inline]] auto apply(long i, long j, long k, Taken... taken) const {
    return rest.template apply<Call>(i, j, k, taken..., first);
  }

  First first;
  Packed<Rest...> rest;
};

inline Packed<> pack() {
  return {};
}

template <typename First, typename... Rest>
Packed<First, Rest...> pack(First first, Rest... rest) {
  return {first, pack(rest...)};
}

template <typename Kernel, int Dimensions>
struct KernelCall {
  template <typename... Args>
  [[gnu::always_inline]] static void call(long i, long j, long k, Args... args) {
    detail::call_at<Kernel, Dimensions>(i, j, k, args...);
  }
};

template <typename Kernel>
struct TermCall {
  template <typename... Args>
  [[gnu::always_inline]] static auto call(long /*i*/, long /*j*/, long k, Args... args) {
    return Kernel::body(k, args...);
  }
};

// The points of a grid are numbered in one run: under `collapse`, g++ gives work to only one lane
// of each warp.
template <typename Kernel, int Dimensions, typename Arguments>
struct GridPoints {
  [[gnu::always_inline]] void run(long at) const {
    const long row = Dimensions > 1 ? at / inner : 0;
    const long plane = Dimensions > 2 ? row / middle : 0;
    arguments.template apply<KernelCall<Kernel, Dimensions>>(plane, row - plane * middle,
                                                             at - row * inner);
  }

  long middle;
  long inner;
  Arguments arguments;
};

// Floats are summed in double, since one thread may add very many terms.
template <typename Kernel, typename Real, typename Arguments>
struct SumTerms {
  using Total = detail::Wide<Real>;

  [[gnu::always_inline]] Total term(long at) const {
    return arguments.template apply<TermCall<Kernel>>(0, 0, at);
  }
  [[gnu::always_inline]] static Real narrowed(Total total) {
    return static_cast<Real>(static_cast<detail::Accumulator<Real>>(total));
  }

  Arguments arguments;
};

}  // namespace paceline::backend

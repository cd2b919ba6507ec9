// The stream benchmarks in CUDA C++.
#include "tuned/kernels.cuh"

namespace paceline::suites {
namespace {

template <typename Real>
struct Scaled {
  __device__ Real operator()(Real x) const { return s * x; }
  Real s;
};

template <typename Real>
struct Plus {
  __device__ Real operator()(Real x, Real y) const { return x + y; }
};

template <typename Real>
struct PlusScaled {
  __device__ Real operator()(Real x, Real y) const { return x + s * y; }
  Real s;
};

template <typename Real>
struct Times {
  __device__ Real operator()(Real x, Real y) const { return x * y; }
};

template <typename Real>
void scale(long n, Real s, const Real* x, Real* y) {
  map(n, Scaled<Real>{s}, y, x);
}

template <typename Real>
void add(long n, const Real* x, const Real* y, Real* z) {
  map(n, Plus<Real>{}, z, x, y);
}

template <typename Real>
void triad(long n, Real s, const Real* x, const Real* y, Real* z) {
  map(n, PlusScaled<Real>{s}, z, x, y);
}

template <typename Real>
void dot(long n, Real* result, const Real* x, const Real* y) {
  total(n, Times<Real>{}, result, x, y);
}

template <typename Real>
void sum(long n, Real* result, const Real* x) {
  total(n, Same<Real>{}, result, x);
}

PACELINE_REPLACE(Copy, copy<float>, copy<double>);
PACELINE_REPLACE(Scale, scale<float>, scale<double>);
PACELINE_REPLACE(Add, add<float>, add<double>);
PACELINE_REPLACE(Triad, triad<float>, triad<double>);
PACELINE_REPLACE(Dot, dot<float>, dot<double>);
PACELINE_REPLACE(Sum, sum<float>, sum<double>);

}  // namespace
}  // namespace paceline::suites

// RMSNorm in CUDA C++, as one kernel that reads each row once.
#include <functional>

#include "tuned/row_launch.cuh"

namespace paceline::suites {
namespace {

template <typename Element>
struct RmsNorm {
  using Real = Element;
  using Summary = float;  // the sum of squares
  static constexpr float padding = 0;

  __device__ static float summarise(float value) { return value * value; }

  template <int Count>
  __device__ static float summarise(const Packed<Real> (&packs)[Count]) {
    float squares = 0;
#pragma unroll
    for (const Packed<Real>& pack : packs) {
      for (const float value : pack.floats().at) squares += value * value;
    }
    return squares;
  }

  __device__ static float merge(float left, float right) { return left + right; }

  __device__ static float merge_lanes(float own, int lanes) {
    return combine_lanes(own, lanes, std::plus{});
  }

  __device__ float finish(float squares) const { return rsqrtf(squares * share + epsilon); }

  __device__ float map(float scale, float value, long column) const {
    return value * scale * static_cast<float>(weights[column]);
  }

  template <bool IsAligned, typename Column>
  __device__ Floats<Real> map(float scale, Floats<Real> values, Column first,
                              Column columns) const {
    // Here `load_between` would read past the weights.
    if (!IsAligned && first + 2 * values.size > columns) {
#pragma unroll
      for (int i = 0; i < values.size; ++i) values.at[i] = map(scale, values.at[i], first + i);
      return values;
    }
    const Real* own = weights + first;
    const Floats<Real> factors =
        (IsAligned ? Packed<Real>::load(own) : Packed<Real>::load_between(own)).floats();
#pragma unroll
    for (int i = 0; i < values.size; ++i) values.at[i] = values.at[i] * scale * factors.at[i];
    return values;
  }

  const Real* weights;
  float share;  // of one element in the mean
  float epsilon;
};

template <typename Real>
void rmsnorm(long rows, long columns, float epsilon, const Real* x, const Real* weights, Real* y) {
  const float share = 1 / static_cast<float>(columns);
  RowLaunch<RmsNorm<Real>>{{weights, share, epsilon}, rows, columns, x, y}.run();
}

PACELINE_REPLACE(RmsNorm, rmsnorm<float>, rmsnorm<f16>, rmsnorm<bf16>);

}  // namespace
}  // namespace paceline::suites

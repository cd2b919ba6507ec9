// Softmax in CUDA C++, as one kernel that reads each row once.
#include <cfloat>
#include <cmath>
#include <functional>

#include "tuned/row_launch.cuh"

namespace paceline::suites {
namespace {

template <typename Element>
struct Softmax {
  using Real = Element;
  static constexpr float padding = -INFINITY;

  // `total` is the sum of exp(x - most). `most` is finite, so that x - most is never ∞ - ∞.
  struct alignas(8) Summary {
    float most;
    float total;
  };

  struct Finished {
    float most;
    float scale;
  };

  // The short form's error, about 1e-7 |power|, is lost in rounding to 16 bits.
  __device__ static float exponential(float power) {
    if constexpr (std::is_same_v<Real, float>) {
      return expf(power);
    } else {
      float result;
      asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(power * float{M_LOG2E}));
      return result;
    }
  }

  __device__ static float total_below(Summary part, float most) {
    return part.total * exponential(part.most - most);
  }

  __device__ static Summary summarise(float value) {
    if (value == padding) return {-FLT_MAX, 0};
    return {value, 1};
  }

  template <int Count>
  __device__ static Summary summarise(const Packed<Real> (&packs)[Count]) {
    Summary summary{fmaxf(largest(packs), -FLT_MAX), 0};
#pragma unroll
    for (const Packed<Real>& pack : packs) {
      for (const float value : pack.floats().at) summary.total += exponential(value - summary.most);
    }
    return summary;
  }

  __device__ static Summary merge(Summary left, Summary right) {
    const float most = fmaxf(left.most, right.most);
    return {most, total_below(left, most) + total_below(right, most)};
  }

  __device__ static Summary merge_lanes(Summary own, int lanes) {
    const float most = combine_lanes(own.most, lanes, [](float a, float b) { return fmaxf(a, b); });
    return {most, combine_lanes(total_below(own, most), lanes, std::plus{})};
  }

  __device__ Finished finish(Summary row) const { return {row.most, __fdividef(1, row.total)}; }

  __device__ float map(Finished row, float value, long /*column*/) const {
    return exponential(value - row.most) * row.scale;
  }

  template <bool IsAligned>
  __device__ Floats<Real> map(Finished row, Floats<Real> values, long first,
                              long /*columns*/) const {
    for (float& value : values.at) value = map(row, value, first);
    return values;
  }
};

template <typename Real>
void softmax(long rows, long columns, const Real* x, Real* y) {
  RowLaunch<Softmax<Real>>{{}, rows, columns, x, y}.run();
}

PACELINE_REPLACE(Softmax, softmax<float>, softmax<f16>, softmax<bf16>);

}  // namespace
}  // namespace paceline::suites

// Portable maxima and sums of each row of a matrix. A row is dealt out to lanes, so that
// neighbouring threads read neighbouring elements, and a second launch combines the lanes.
#pragma once

#include <algorithm>
#include <paceline/paceline.hpp>

PACELINE_LOOP(
    LaneMaxima, (long row, long lane, long lanes, long columns, const real* x, float* parts),
    (k, 0, (columns + lanes - 1) / lanes), most,
    {
      const long column = k * lanes + lane;
      if (column < columns) {
        const accum value = to_accum(x[row * columns + column]);
        most = k == 0 ? value : max(most, value);
      }
    },
    { parts[row * lanes + lane] = most; });

PACELINE_LOOP(
    LaneExponentials,
    (long row, long lane, long lanes, long columns, const real* x, const float* maxima,
     float* parts),
    (k, 0, (columns + lanes - 1) / lanes), sum,
    {
      const long column = k * lanes + lane;
      if (column < columns) sum += exp(to_accum(x[row * columns + column]) - maxima[row]);
    },
    { parts[row * lanes + lane] = sum; });

PACELINE_KERNEL(RowMaxima, (long row, long lanes, const real* parts, real* maxima), {
  real most = parts[row * lanes];
  for (long lane = 1; lane < lanes; ++lane) most = max(most, parts[row * lanes + lane]);
  maxima[row] = most;
});

PACELINE_KERNEL(RowTotals, (long row, long lanes, const real* parts, real* totals), {
  real total = 0;
  for (long lane = 0; lane < lanes; ++lane) total += parts[row * lanes + lane];
  totals[row] = total;
});

// `large` is 8192 tokens of a model that is 4096 wide.
#define ROW_SIZES                                                \
  size("mini", {{"rows", 7}, {"columns", 131}})                  \
      .size("small", {{"rows", 64}, {"columns", 768}})           \
      .size("medium", {{"rows", 1024}, {"columns", 1024}})       \
      .size("large", {{"rows", 8192}, {"columns", 4096}})        \
      .size("extralarge", {{"rows", 16'384}, {"columns", 8192}}) \
      .default_size("large")

namespace paceline::suites {

inline long lanes_for(long columns) {
  return std::min(columns, 64L);
}

// A generator of `value(row, is_outlier, random)`. Among equal terms, one that a kernel leaves out
// of a row's sum is lost in the rounding to 16 bits. So each row has an outlier, as real
// activations do: in the last column, then in the first, then in the last but one, and so on.
template <typename Value>
auto rows_with_outliers(long columns, Value value) {
  return [=, row = 0L, start = 0L, outlier = 0L](long i, Random& random) mutable {
    if (i == 0 || i == start + columns) {
      start = i;
      row = i / columns;
      const long inward = row / 2 % columns;
      outlier = start + (row % 2 == 0 ? columns - 1 - inward : inward);
    }
    return value(row, i == outlier, random);
  };
}

// What softmax divides by: each row's maximum, and its sum of exp(x - maximum).
struct SoftmaxTotals {
  SoftmaxTotals(Case& c, long rows, long columns)
      : parts(c.scratch<float>("parts", rows * lanes_for(columns))),
        maxima(c.scratch<float>("maxima", rows)),
        totals(c.scratch<float>("totals", rows)) {}

  template <typename Real>
  void compute(const Buffer<Real>& x) const {
    const long rows = totals.size();
    const long columns = x.size() / rows;
    const long lanes = lanes_for(columns);
    launch<LaneMaxima<Real>>({rows, lanes}, lanes, columns, x, parts);
    launch<RowMaxima<float>>(rows, lanes, parts, maxima);
    launch<LaneExponentials<Real>>({rows, lanes}, lanes, columns, x, maxima, parts);
    launch<RowTotals<float>>(rows, lanes, parts, totals);
  }

  Buffer<float> parts;
  Buffer<float> maxima;
  Buffer<float> totals;
};

}  // namespace paceline::suites

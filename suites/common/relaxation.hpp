// The reference of the Jacobi stencils.
#pragma once

#include <algorithm>
#include <paceline/paceline.hpp>
#include <vector>

namespace paceline::suites {

// An axis of extent 1 has neither neighbours nor a border.
struct GridShape {
  long planes;
  long rows;
  long columns;
};

// In each sweep, an inner point becomes `own` times itself plus `each` times its neighbours' sum.
inline void relax(GridShape shape, long sweeps, double own, double each, std::span<double> values) {
  const long plane_size = shape.rows * shape.columns;
  std::vector<long> strides{1};
  if (shape.rows > 1) strides.push_back(shape.columns);
  if (shape.planes > 1) strides.push_back(plane_size);
  const auto is_border = [](long index, long extent) {
    return extent > 1 && (index == 0 || index == extent - 1);
  };

  std::vector<double> now(values.begin(), values.end());
  std::vector<double> next = now;
  const auto relax_row = [&](long first, long end) {
    std::fill(&next[first], &next[end], 0);
    for (const long stride : strides) {
      for (long at = first; at < end; ++at) next[at] += now[at - stride] + now[at + stride];
    }
    for (long at = first; at < end; ++at) next[at] = own * now[at] + each * next[at];
  };
  for (long sweep = 0; sweep < sweeps; ++sweep) {
    Case::parallel(shape.planes, [&](long plane) {
      for (long row = 0; row < shape.rows; ++row) {
        if (is_border(plane, shape.planes) || is_border(row, shape.rows)) continue;
        const long first = plane * plane_size + row * shape.columns + 1;
        relax_row(first, first + shape.columns - 2);
      }
    });
    now.swap(next);
  }
  std::ranges::copy(now, values.begin());
}

}  // namespace paceline::suites

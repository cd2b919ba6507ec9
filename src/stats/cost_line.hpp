// Fits a fixed cost and a cost for each unit of size to times that span orders of magnitude.
#pragma once

#include <optional>
#include <span>

namespace paceline {

struct CostPoint {
  double size = 0;
  double seconds = 0;
};

struct CostLine {
  // Each is empty unless it is most of the line's cost at one of the sizes.
  std::optional<double> fixed;
  std::optional<double> slope;
  double misfit = 0;  // the median distance of a point from the line, as a share of its time

  // The size at which the two costs are equal.
  std::optional<double> knee() const;
};

// By least absolute errors of the logarithms, so that short times count as much as long ones, and
// a stray one little. Points that are not positive are left out. Empty with fewer than three sizes.
std::optional<CostLine> fit_cost_line(std::span<const CostPoint> points);

}  // namespace paceline

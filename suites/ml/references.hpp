// Steps in double that the references share.
#pragma once

#include <algorithm>
#include <cmath>
#include <paceline/paceline.hpp>
#include <span>
#include <vector>

namespace paceline::suites {

// The initial values, converted once for a reference that reads each many times.
template <typename Real>
std::vector<double> widened(const Buffer<Real>& array) {
  std::vector<double> values(array.size());
  for (long i = 0; i < array.size(); ++i) values[i] = array[i];
  return values;
}

inline void softmax_in_place(std::span<double> row) {
  const double most = std::ranges::max(row);
  double total = 0;
  for (double& value : row) {
    value = std::exp(value - most);
    total += value;
  }
  for (double& value : row) value /= total;
}

}  // namespace paceline::suites

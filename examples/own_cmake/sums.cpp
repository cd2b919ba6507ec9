#include "sums.hpp"

#include <numeric>

double sum_of(const double* values, std::size_t count) {
  return std::accumulate(values, values + count, 0.0);
}

// The centre and spread of a set of samples. A NaN among them makes every summary NaN.
#pragma once

#include <span>

#include "model/result.hpp"

namespace paceline {

// With fewer processes than this, a run cannot show how much a case varies between processes.
inline constexpr int fewest_processes = 3;

// NaN if there are no samples.
double median(std::span<const double> samples);

// The value of a call that costs the average: the mean, or the harmonic mean if higher is better.
double mean_call(std::span<const double> samples, Better better);

// Of a sample, with n - 1 degrees of freedom.
double standard_deviation(std::span<const double> samples);

// For q from 0 to 1, interpolating between neighbours. NaN if there are no samples.
double quantile(std::span<const double> samples, double q);

// Half the interquartile range over the median. NaN with fewer than 3 samples, or if the median is
// not positive.
double relative_spread(std::span<const double> samples);

// Whether there are at least 10 samples, and the distribution-free 95% interval of their median is
// within 1% of it either way. Samples that are all zero are steady.
bool median_is_steady(std::span<const double> samples);

}  // namespace paceline

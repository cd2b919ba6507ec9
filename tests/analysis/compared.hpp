// Makes small runs, and compares them.
#pragma once

#include <gmock/gmock.h>

#include "analysis/compare.hpp"
#include "stats/summary.hpp"

namespace paceline::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;

inline Result valued(const std::string& name, double value, const std::string& unit = "s",
                     Better better = Better::lower) {
  return {.id = {name, {}, "serial"}, .metrics = {{"time", unit, better, value}}};
}

inline Result sampled(const std::string& name, const std::vector<double>& samples) {
  Result result = valued(name, median(samples));
  result.metrics[0].samples = samples;
  return result;
}

// Eleven samples, evenly spaced within `spread` of the value.
inline Result around(const std::string& name, double value, double spread = 0.002) {
  std::vector<double> samples;
  for (int step = -5; step <= 5; ++step) samples.push_back(value * (1 + spread * step / 5));
  return sampled(name, samples);
}

inline Result ended(const std::string& name, Status status, const std::string& message) {
  return {.id = {name, {}, "serial"}, .status = status, .message = message};
}

inline Run run_of(std::vector<Result> results) {
  return {.results = std::move(results)};
}

inline CaseVerdict compared(const Result& base, const Result& next,
                            const CompareOptions& options = {.margin = 0.02}) {
  return compare_runs(run_of({base}), run_of({next}), options).cases.at(0);
}

}  // namespace paceline::test

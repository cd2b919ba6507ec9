#include "analysis/slow_calls.hpp"

#include <boost/math/distributions/binomial.hpp>
#include <set>

#include "model/result.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

constexpr double slow_factor = 3;  // times the median

// Slow calls are spread over a run if half of this many parts of it have some.
constexpr std::size_t parts_of_a_run = 6;

struct SlowCount {
  double calls = 0;
  bool is_spread = false;
};

SlowCount count_slow_calls(const Metric& metric, Better better) {
  SlowCount count;
  std::set<std::size_t> parts;
  for (std::size_t i = 0; i < metric.samples.size(); ++i) {
    if (as_cost(metric.samples[i] / metric.value, better) < slow_factor) continue;
    ++count.calls;
    parts.insert(i * parts_of_a_run / metric.samples.size());
  }
  count.is_spread = 2 * parts.size() >= parts_of_a_run;
  return count;
}

}  // namespace

SlowCalls compare_slow_calls(const Metric& base, const Metric& next, Better better) {
  SlowCalls found{mean_call(base.samples, better), mean_call(next.samples, better)};
  const SlowCount before = count_slow_calls(base, better);
  const SlowCount after = count_slow_calls(next, better);
  if (before.calls + after.calls == 0) return found;
  found.excess = as_cost((found.next_mean / next.value) / (found.base_mean / base.value), better);
  if (!after.is_spread) return found;
  const auto samples = static_cast<double>(base.samples.size() + next.samples.size());
  const boost::math::binomial on_base_side(before.calls + after.calls,
                                           static_cast<double>(base.samples.size()) / samples);
  found.chance = cdf(on_base_side, before.calls);
  return found;
}

}  // namespace paceline

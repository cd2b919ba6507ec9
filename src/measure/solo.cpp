#include "measure/solo.hpp"

#include <algorithm>

#include "measure/case_runner.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

constexpr double default_seconds_per_task = 1;
constexpr double default_seconds_in_all = 30;
constexpr double solo_slice_seconds = 0.025;
constexpr double least_sampling_seconds = 0.1;  // a shorter calm says little
constexpr std::size_t most_samples = 2000;
constexpr int throttled_retries = 5;
constexpr double most_queued_share = 0.25;

struct Allowance {
  double seconds;
  std::size_t least_samples;
  double least_seconds = least_sampling_seconds;

  // Checking may take the place of half of the sampling, and no more.
  Allowance after_checking(double spent) const {
    const auto rest_of = [&](double whole) { return std::max(whole - spent, whole / 2); };
    return {rest_of(seconds), least_samples, rest_of(least_seconds)};
  }
};

Slice sample_until_steady(Session& session, const World& world, Allowance allowance,
                          Result& result) {
  double start = world.now();
  Slice all;
  int retries = throttled_retries;
  for (;;) {
    const CallState state = session.facts().method.state;
    const Slice slice = session.sample(std::min(solo_slice_seconds, allowance.seconds));
    if (session.facts().method.state != state) {  // a cache has filled
      all = {};
      start = world.now();
    }
    const double spent = world.now() - start;
    if (slice.throttled && spent < allowance.seconds && retries-- > 0) continue;
    all.throttled = all.throttled || slice.throttled;
    all.shared_gpu = all.shared_gpu || slice.shared_gpu;
    all.unwatched_gpu = all.unwatched_gpu || slice.unwatched_gpu;
    all.queued_seconds += slice.queued_seconds;
    pool_samples(all.metrics, slice.metrics);

    const std::vector<double>& samples = all.metrics.front().samples;
    result.steady = median_is_steady(samples);
    const bool settled = *result.steady && spent >= allowance.least_seconds;
    const bool out_of_time =
        spent >= allowance.seconds && samples.size() >= allowance.least_samples;
    if (settled || out_of_time || samples.size() >= most_samples) return all;
  }
}

Slice check_and_sample(Session& session, const World& world, double checking_seconds,
                       Allowance allowance, Result& result) {
  const double opened = world.now();
  session.check_more_calls(checking_seconds);
  const double checked = world.now();
  Slice slice =
      sample_until_steady(session, world, allowance.after_checking(checked - opened), result);
  if (slice.queued_seconds > most_queued_share * (world.now() - checked))
    result.flags.emplace_back(crowded_flag);
  return slice;
}

Slice sample_once(Session& session, bool is_sanitized, Result& result) {
  std::string flag = is_sanitized ? "called once under a sanitizer, so its time means nothing"
                                  : "called once (--once), so start-up costs may be in it";
  if (session.facts().result.checked_calls) flag += ", and it had the first-call check only";
  result.flags.push_back(flag);
  return session.sample(0);
}

}  // namespace

void measure_tasks(const Plan& plan, const World& world, Listener& listener) {
  const bool has_budget = plan.budget > 0;
  const auto tasks = static_cast<double>(plan.tasks.size());
  const double default_share =
      std::clamp(default_seconds_in_all / tasks, least_sampling_seconds, default_seconds_per_task);
  double left = has_budget ? plan.budget : default_share * tasks;
  CaseRunner runner(plan, world);
  for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
    // What a case leaves over goes to the later ones. Only a budget that the user set can be
    // overdrawn at their cost. That costs them samples but no checks, and without a budget a case
    // is checked alike whatever ran before it.
    const double share = std::max(left, 0.0) / static_cast<double>(plan.tasks.size() - index);
    const double checking_seconds =
        has_budget ? std::max(share, plan.budget / tasks) : default_share;
    const Allowance allowance =
        has_budget ? Allowance{share, 1}
                   : Allowance{std::clamp(share, default_share, 3 * default_seconds_per_task), 3};
    const auto sampling = [&](Session& session, Result& result) {
      if (plan.once) return sample_once(session, plan.sanitize, result);
      const double start = world.now();
      Slice slice = check_and_sample(session, world, checking_seconds, allowance, result);
      left -= world.now() - start;
      return slice;
    };
    listener.on_start(index);
    const Opening opening{.once = plan.once,
                          .audit = plan.audit,
                          .sanitize = plan.sanitize,
                          .threshold = plan.threshold,
                          .seed = plan.seed};
    listener.on_result(index, runner.run(plan.tasks[index], opening, sampling).result);
  }
}

}  // namespace paceline

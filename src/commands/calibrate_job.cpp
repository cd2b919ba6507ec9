#include "commands/calibrate_job.hpp"

#include <fmt/format.h>

#include "model/error.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "stats/summary.hpp"
#include "suite/installation.hpp"

namespace paceline {
namespace {

constexpr double default_calibration_seconds = 60;
constexpr int identical_suites = 20;
constexpr double identical_share = 0.4;  // of the budget

Comparison compare_with_more_work(const Request& request, int percent, double margin,
                                  const std::string& activity, Context& context) {
  const Sides sides = make_sides(request, {"p.extra=0"}, {fmt::format("p.extra={}", percent)});
  const Workload base = prepare_workload(sides.base.request, context);
  const Workload next = prepare_workload(sides.next.request, context);
  Comparison comparison =
      measure_pairing(pair_sides(sides, base, next, margin, context), {}, activity, context);
  for (const CaseVerdict& each : comparison.cases) {
    if (each.verdict == Verdict::failed)
      throw std::runtime_error("the calibration's work failed: " + each.note);
  }
  return comparison;
}

Detection detection_of(const Comparison& comparison, int percent) {
  std::vector<double> seconds;
  std::vector<double> ratios;
  for (const CaseVerdict& each : comparison.cases) {
    ratios.push_back(each.ratio);
    if (each.verdict == Verdict::slower) seconds.push_back(each.seconds);
  }
  return {.change = percent / 100.0,
          .cases = comparison.cases.size(),
          .found = seconds.size(),
          .seconds = median(seconds),
          .ratio = median(ratios)};
}

}  // namespace

Calibration calibrate(Request request, Context& context) {
  const double budget = request.budget > 0 ? request.budget : default_calibration_seconds;
  request.whats = {installed_folder("harness") / "calibration.cpp"};
  request.backends = {"serial"};

  // With no margin, nothing can hide a false alarm.
  Calibration calibration{.suites = identical_suites};
  request.budget = budget * identical_share / identical_suites;
  for (int suite = 0; suite < identical_suites; ++suite) {
    const Comparison comparison =
        compare_with_more_work(request, 0, 0, "comparing identical work", context);
    if (comparison.count(Verdict::slower) + comparison.count(Verdict::faster) > 0)
      ++calibration.false_alarms;
    calibration.machine = comparison.about.machines.at(local_machine);
    calibration.cases_per_suite = comparison.cases.size();
  }

  // The smallest change comes last, and has what the others leave.
  double left = budget * (1 - identical_share);
  for (const int percent : {5, 2, 1}) {
    request.budget = percent == 1 ? left : left / 3;
    const Comparison comparison =
        compare_with_more_work(request, percent, percent / 200.0,
                               fmt::format("looking for {}% more work", percent), context);
    for (const CaseVerdict& each : comparison.cases)
      left = std::max(left - each.seconds, request.budget / 10);
    calibration.detections.insert(calibration.detections.begin(),
                                  detection_of(comparison, percent));
  }
  return calibration;
}

}  // namespace paceline

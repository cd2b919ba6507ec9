// `paceline calibrate`: how paired verdicts fare on this machine, on work whose truth is known.
#include <fmt/format.h>

#include "backends/backend.hpp"
#include "commands/commands.hpp"
#include "model/error.hpp"
#include "output/exports/calibration.hpp"
#include "pipeline/execute/verdict_board.hpp"
#include "request/context.hpp"
#include "stats/summary.hpp"
#include "suite/catalog.hpp"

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

Calibration calibrate(Request request, Context& context) {
  const double budget = request.budget > 0 ? request.budget : default_calibration_seconds;
  request.whats = {installed_folder("harness") / "calibration.cpp"};
  request.backends = {reference_backend().name};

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

}  // namespace

int calibrate_command(const Invocation& invocation) {
  Request request;
  Format format = Format::table;
  CommandFlags flags(
      "paceline calibrate",
      "Count this machine's false alarms, and time how long it takes to see 1%, 2% and 5%.",
      "paceline calibrate --budget 2min");
  add_option(flags, request, "cxx");
  add_budget_option(flags, request, "measuring time for all of it (60)");
  add_table_or_json_option(flags, format);
  if (!flags.parse(invocation.arguments)) return exit_status::success;

  Context context = flags.context(invocation);
  print_result(render_calibration(calibrate(request, context), format, style_for(STDOUT_FILENO)));
  return exit_status::success;
}

}  // namespace paceline

// Time or throughput against a size, with a line for each back end.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analysis/break_even.hpp"
#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/figures/plotted_cases.hpp"
#include "output/tables/terminal_text.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// What a case's value becomes on the y axis.
struct Measure {
  std::string quantity;
  std::string unit;
  std::function<double(const PlottedCase&, double x, double value)> of;
};

Measure own_measure(const Metric& metric) {
  return {metric.name == "time" ? "time per call" : metric.name, metric.unit,
          [](const PlottedCase& /*each*/, double /*x*/, double value) { return value; }};
}

Measure relative_measure(const SweptSeries& reference) {
  return {"speed-up over " + reference.label, "×",
          [&reference](const PlottedCase& each, double x, double value) {
            const auto base = reference.cases.find(x);
            if (base == reference.cases.end()) return no_value;
            const double change = value / each.metric().value;
            return each.speed_up_over(*base->second) *
                   (each.metric().better == Better::lower ? 1 / change : change);
          }};
}

// As the table chooses: arithmetic where there are at least as many flops as bytes.
std::optional<Measure> rate_measure(const PlottedCase& largest) {
  const double bytes = largest.result->bytes.value_or(0);
  const double flops = largest.result->flops.value_or(0);
  if (largest.metric().unit != "s" || (bytes <= 0 && flops <= 0)) return std::nullopt;
  const auto work = flops >= bytes ? &Result::flops : &Result::bytes;
  return Measure{"throughput", flops >= bytes ? "FLOP/s" : "B/s",
                 [work](const PlottedCase& each, double /*x*/, double seconds) {
                   return (each.result->*work).value_or(no_value) / seconds;
                 }};
}

Series swept_line(const SweptSeries& swept, const Measure& measure) {
  Series series{printable(swept.label), Shape::marked_line,
                pen_of_column(swept.cases.begin()->second->result->id.column())};
  for (const auto& [x, each] : swept.cases) {
    const Metric& metric = each->metric();
    const double first = measure.of(*each, x, quantile(metric.samples, 0.25));
    const double third = measure.of(*each, x, quantile(metric.samples, 0.75));
    series.points.push_back({x, measure.of(*each, x, metric.value), std::min(first, third),
                             std::max(first, third), each->note(), each->doubt_mark()});
  }
  return series;
}

class BreakEvenMarks {
 public:
  void add_to(Figure& figure, const SweptCases& sweep) {
    for (const SweptSeries& series : sweep.series) {
      const PlottedCase& example = *series.cases.begin()->second;
      const BreakEven* found = find(example, sweep.x_names.front());
      if (!found) continue;
      Pen pen = pen_of_column(example.result->id.column());
      const auto mark = [&](const Crossing& crossing, const char* condition, int dash) {
        if (!crossing.from || !crossing.not_at) return;
        pen.dash = dash;
        add_vertical_line(figure, static_cast<double>(*crossing.from),
                          printable(fmt::format("{} wins from {}, {}", example.column,
                                                *crossing.from, condition)),
                          pen);
      };
      mark(found->resident, "data resident", 1);
      if (found->with_transfers) mark(*found->with_transfers, "transfers paid", 2);
    }
  }

 private:
  const BreakEven* find(const PlottedCase& example, const std::string& x) {
    if (!by_run_.contains(example.run)) by_run_[example.run] = find_break_evens(*example.run);
    for (const BreakEven& each : by_run_[example.run]) {
      if (each.id.benchmark != example.result->id.benchmark) continue;
      CaseId id = example.result->id;
      for (const std::string& name : each.swept) id.params.erase(name);
      const bool is_over_x = std::ranges::count(each.swept, x) > 0;
      if (is_over_x && id == each.id && each.machine == example.result->machine) return &each;
    }
    return nullptr;
  }

  std::map<const Run*, std::vector<BreakEven>> by_run_;
};

Figure sweep_figure(const SweptCases& sweep, const Measure& measure, BreakEvenMarks& marks) {
  const std::vector<const PlottedCase*> cases = sweep.all();
  const auto is_flagged = [](const PlottedCase* each) { return !each->result->doubts.empty(); };
  const auto has_spread = [](const PlottedCase* each) { return each->metric().samples.size() > 1; };
  Figure figure{.title = printable(sweep.title.empty() ? measure.quantity : sweep.title),
                .subtitle = join_present(
                    {devices_text(cases),
                     std::ranges::any_of(cases, has_spread) ? "medians and quartiles" : "",
                     std::ranges::any_of(cases, is_flagged) ? "! is a flagged time" : ""},
                    "; ")};
  for (const PlottedCase* each : cases) figure.cases.push_back(each->result->id.name());
  for (const SweptSeries& series : sweep.series)
    figure.series.push_back(swept_line(series, measure));
  tell_pens_apart(figure.series);
  keep_positive(figure);
  figure.x = size_axis(join(sweep.x_names, " = "), figure);
  figure.y = log_axis(measure.quantity, measure.unit, extent_along_y(figure));
  if (!figure.series.empty()) marks.add_to(figure, sweep);
  return figure;
}

using MeasureOf = std::optional<Measure> (*)(const PlottedCase& largest);

Figures figures_of_sweeps(const PlottedCases& cases, const PlotOptions& options,
                          MeasureOf measure_of) {
  const std::vector<SweptCases> sweeps = find_sweeps(cases, options);
  Strings labels;
  for (const SweptCases& sweep : sweeps) {
    for (const SweptSeries& series : sweep.series) labels.push_back(series.label);
  }
  const bool is_relative = !options.relative_to.empty() && !sweeps.empty();
  const std::string reference = is_relative ? find_reference(options.relative_to, labels) : "";

  Figures figures;
  BreakEvenMarks marks;
  for (const SweptCases& sweep : sweeps) {
    std::optional<Measure> measure = measure_of(*sweep.series.front().cases.rbegin()->second);
    if (!measure) continue;
    if (is_relative) {
      const auto base = std::ranges::find(sweep.series, reference, &SweptSeries::label);
      if (base == sweep.series.end()) continue;
      measure = relative_measure(*base);
    }
    Figure figure = sweep_figure(sweep, *measure, marks);
    if (!figure.series.empty()) figures.push_back(std::move(figure));
  }
  return figures;
}

}  // namespace

Figures time_figures(const PlottedCases& cases, const PlotOptions& options) {
  return figures_of_sweeps(cases, options, [](const PlottedCase& largest) {
    return std::optional(own_measure(largest.metric()));
  });
}

Figures throughput_figures(const PlottedCases& cases, const PlotOptions& options) {
  return figures_of_sweeps(cases, options, rate_measure);
}

}  // namespace paceline

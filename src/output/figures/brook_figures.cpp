// The five figures of BrookGPU's timing study.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/transfer_study.hpp"
#include "model/grouping.hpp"
#include "output/figures/axes.hpp"
#include "output/figures/kinds.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

constexpr const char* floats_label = "grid size (floats)";

struct Study {
  TransferStudy measured;
  std::string label;
  std::vector<const PlottedCase*> cases;

  std::int64_t fewest_runs() const {
    return std::ranges::min(measured.rows, {}, &TransferRow::runs).runs;
  }
  std::int64_t most_runs() const {
    return std::ranges::max(measured.rows, {}, &TransferRow::runs).runs;
  }
};

std::vector<Study> studies_in(const PlottedCases& cases) {
  std::vector<Study> studies;
  for (const auto& [column, members] : group_in_order(pointers_to(cases), &PlottedCase::column)) {
    Study study{.label = printable(column)};
    Run own;
    for (const PlottedCase* each : members) {
      if (!is_transfer_case(each->result->id)) continue;
      own.results.push_back(*each->result);
      study.cases.push_back(each);
    }
    for (TransferStudy& measured : transfer_studies(own)) {
      study.measured = std::move(measured);
      studies.push_back(study);
    }
  }
  return studies;
}

struct Curve {
  std::string name;  // within its study
  std::int64_t runs;
  double (*of)(const TransferRow&);
  std::string unit = "s";
  int style = 0;
};

Series curve_of(const Study& study, const Curve& curve) {
  Series series{join_present({study.label, curve.name}, ", "), Shape::marked_line,
                pen_of_column(study.measured.column)};
  series.pen.marker = series.pen.dash = curve.style;
  for (const TransferRow& row : study.measured.rows) {
    if (row.runs != curve.runs) continue;
    series.points.push_back({.x = row.floats(),
                             .y = curve.of(row),
                             .note = fmt::format("{}, length {}: {}", series.label, row.length,
                                                 format_quantity(curve.of(row), curve.unit))});
  }
  return series;
}

Figure titled_for(const std::string& title, const std::vector<Study>& studies) {
  Figure figure{.title = title};
  std::vector<const PlottedCase*> cases;
  for (const Study& study : studies)
    cases.insert(cases.end(), study.cases.begin(), study.cases.end());
  for (const PlottedCase* each : cases) figure.cases.push_back(each->result->id.name());
  figure.subtitle = devices_text(cases);
  return figure;
}

Figures on_log_axes(Figure figure, const std::string& quantity, const std::string& unit) {
  keep_positive(figure);
  if (figure.series.empty()) return {};
  figure.x = size_axis(floats_label, figure);
  figure.y = log_axis(quantity, unit, extent_along_y(figure));
  return {figure};
}

double seconds_per_run(const TransferRow& row) {
  return row.kernel / static_cast<double>(row.runs);
}

}  // namespace

Figures mflops_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  const std::vector<Study> studies = studies_in(cases);
  Figure figure = titled_for("Arithmetic with the transfers paid", studies);
  const auto mflops = [](const TransferRow& row) {
    return row.floats() * row.steps * static_cast<double>(row.runs) / row.total / 1e6;
  };
  for (const Study& study : studies) {
    figure.series.push_back(
        curve_of(study, {counted(study.most_runs(), "run"), study.most_runs(), mflops, "MFLOPS"}));
  }
  figure.subtitle = join_present({figure.subtitle, "a multiply-add counts as one"}, "; ");
  return on_log_axes(std::move(figure), "rate", "MFLOPS");
}

Figures launch_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  const std::vector<Study> studies = studies_in(cases);
  Figure unscaled = titled_for("Launch cost", studies);
  for (const Study& study : studies)
    unscaled.series.push_back(curve_of(study, {"", study.most_runs(), seconds_per_run}));
  Figures figures = on_log_axes(std::move(unscaled), "time per launch", "s");
  for (Figure& figure : figures) {
    for (const Study& study : studies) {
      const std::optional<CostLine> line = fit_transfer_costs(study.measured).launch;
      const double floats = (line ? line->knee().value_or(0) : 0) / sizeof(float);
      if (floats < figure.x.low || floats > figure.x.high) continue;
      add_vertical_line(figure, floats,
                        fmt::format("{}'s knee: the fixed {} is half the time", study.label,
                                    format_seconds(line->fixed.value())),
                        {pen_of_column(study.measured.column).colour, 0, 1});
    }
  }
  return figures;
}

Figures breakdown_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  Figures figures;
  for (const Study& study : studies_in(cases)) {
    const std::int64_t runs = study.fewest_runs();
    Figure figure = titled_for(
        fmt::format("A round trip of {} on {}", counted(runs, "run"), study.label), {study});
    figure.series = {{"upload", Shape::band, {colours::sky}},
                     {"kernel", Shape::band, {colours::vermilion}},
                     {"download", Shape::band, {colours::blue}}};
    for (const TransferRow& row : study.measured.rows) {
      if (row.runs != runs) continue;
      double top = 0;
      auto band = figure.series.begin();
      for (const double seconds : {row.upload, row.kernel, row.download}) {
        const double bottom = std::exchange(top, top + (seconds > 0 ? seconds : 0));
        band->points.push_back(
            {row.floats(), top, bottom, no_value,
             fmt::format("{}, length {}: {}", band->label, row.length, format_seconds(seconds))});
        ++band;
      }
    }
    if (figure.series[0].points.size() < 2) continue;
    figure.x = linear_axis(floats_label, "", {0, extent_along_x(figure).high});
    figure.y = linear_axis("time, stacked", "s", extent_along_y(figure));
    figures.push_back(std::move(figure));
  }
  return figures;
}

Figures bandwidth_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  const std::vector<Study> studies = studies_in(cases);
  Figure figure = titled_for("Upload and download bandwidth", studies);
  const auto up = [](const TransferRow& row) { return row.bytes() / row.upload; };
  const auto down = [](const TransferRow& row) { return row.bytes() / row.download; };
  for (const Study& study : studies) {
    figure.series.push_back(curve_of(study, {"upload", study.fewest_runs(), up, "B/s"}));
    figure.series.push_back(curve_of(study, {"download", study.fewest_runs(), down, "B/s", 1}));
  }
  return on_log_axes(std::move(figure), "bandwidth", "B/s");
}

Figures kernel_time_figures(const PlottedCases& cases, const PlotOptions& /*options*/) {
  const std::vector<Study> studies = studies_in(cases);
  Figure figure = titled_for("Kernel time, by subtraction and by averaging", studies);
  const auto subtracted = [](const TransferRow& row) {
    return (row.total - row.upload - row.download) / static_cast<double>(row.runs);
  };
  const auto averaged = [](const TransferRow& row) {
    return row.total / static_cast<double>(row.runs);
  };
  for (const Study& study : studies) {
    const std::int64_t few = study.fewest_runs();
    const std::int64_t many = study.most_runs();
    if (few == many) continue;
    figure.series.push_back(
        curve_of(study, {counted(few, "run") + " less the transfers", few, subtracted}));
    figure.series.push_back(
        curve_of(study, {"the mean of " + counted(many, "run"), many, averaged, "s", 1}));
  }
  return on_log_axes(std::move(figure), "time per run", "s");
}

}  // namespace paceline

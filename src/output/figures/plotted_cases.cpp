#include "output/figures/plotted_cases.hpp"

#include <algorithm>
#include <set>

#include "analysis/probe_readings.hpp"
#include "formats/scan.hpp"
#include "model/error.hpp"
#include "model/units.hpp"
#include "output/figures/axes.hpp"
#include "output/tables/numbers.hpp"
#include "output/tables/run_grid.hpp"
#include "output/tables/terminal_text.hpp"

namespace paceline {
namespace {

// Google Benchmark's BM_copy/512/threads:4.
void take_arguments_from_name(PlottedCase& each) {
  Strings kept;
  int unnamed = 0;
  for (const std::string& part : split(each.benchmark, '/')) {
    const std::size_t value_at = part.find(':') + 1;
    if (kept.empty() || !finite_number(part.substr(value_at))) {
      kept.push_back(part);
      continue;
    }
    const std::string name =
        value_at == 0 ? fmt::format("arg{}", unnamed++) : part.substr(0, value_at - 1);
    each.params[name] = part.substr(value_at);
  }
  each.benchmark = join(kept, "/");
}

// hyperfine names a case by its command, with the parameters filled in.
void take_values_from_name(PlottedCase& each) {
  const auto is_digit_at = [&](std::size_t at) {
    return at < each.benchmark.size() && each.benchmark[at] >= '0' && each.benchmark[at] <= '9';
  };
  for (const auto& [name, value] : each.params) {
    const std::size_t at = each.benchmark.rfind(value);
    if (at == std::string::npos || !finite_number(value)) continue;
    if (!is_digit_at(at - 1) && !is_digit_at(at + value.size()))
      each.benchmark.replace(at, value.size(), "{" + name + "}");
  }
}

PlottedCase plotted_case(const Run& run, const Result& result, std::string column) {
  PlottedCase each{&run, &result, result.id.benchmark, {}, std::move(column)};
  for (const auto& [name, value] : result.id.params) each.params[name] = to_string(value);
  if (result.id.backend == command_driver) take_values_from_name(each);
  if (result.id.backend == gbench_driver) take_arguments_from_name(each);
  return each;
}

// Their names if those differ, and otherwise their numbers.
Strings run_labels(const std::vector<const Run*>& runs) {
  Strings labels;
  for (const Run* run : runs) labels.push_back(run->about.name);
  const std::set<std::string> distinct(labels.begin(), labels.end());
  if (distinct.size() == runs.size() && !distinct.contains("")) return labels;
  for (std::size_t i = 0; i < runs.size(); ++i) labels[i] = fmt::format("run {}", i + 1);
  return labels;
}

}  // namespace

std::optional<double> PlottedCase::number(const std::string& param) const {
  const auto found = params.find(param);
  return found == params.end() ? std::nullopt : finite_number(found->second);
}

std::string PlottedCase::row() const {
  return join_present({benchmark, params_text(params)}, " ");
}

std::string PlottedCase::note() const {
  const std::string flags =
      result->doubts.empty() ? "" : " (" + join(texts_of(result->doubts), "; ") + ")";
  return printable(fmt::format("{}: {}{}", result->id.name(),
                               format_quantity(metric().value, metric().unit), flags));
}

double PlottedCase::speed_up_over(const PlottedCase& other) const {
  const double factor = conversion_factor(metric().unit, other.metric().unit).value_or(no_value);
  const double ratio = factor * metric().value / other.metric().value;
  if (!is_measurable(ratio) || metric().better == Better::unknown) return no_value;
  return metric().better == Better::lower ? 1 / ratio : ratio;
}

PlottedCases plotted_cases(const std::vector<Record>& records) {
  const std::vector<const Run*> runs = runs_among(records);
  const Strings labels = run_labels(runs);
  PlottedCases cases;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const RunGrid grid = arrange_run(*runs[i]);
    const std::string suffix = runs.size() > 1 ? ", " + labels[i] : "";
    for (const GridRow& row : grid.rows) {
      for (const GridCell& cell : row.cells) {
        const Result& result = *cell.result;
        if (!result.main_metric() || !Extent::can_hold(result.main_metric()->value)) continue;
        cases.push_back(plotted_case(*runs[i], result, grid.columns[cell.column] + suffix));
      }
    }
  }
  return cases;
}

std::string params_text(const Settings& params) {
  Strings parts;
  for (const auto& [name, value] : params) parts.push_back(fmt::format("{}={}", name, value));
  return join(parts, " ");
}

std::string find_reference(const std::string& wanted, const Strings& labels) {
  const std::string sought = lower_case(wanted);
  for (const std::string& label : labels) {
    if (lower_case(label) == sought) return label;
  }
  for (const std::string& label : labels) {
    const std::string known = lower_case(label);
    if (known.starts_with(sought + "@") || known.starts_with(sought + ", ") ||
        known.ends_with(", " + sought) || known.ends_with("=" + sought)) {
      return label;
    }
  }
  throw UserError("--relative-to {}: nothing has that name; the nearest are {}", wanted,
                  join(nearest_names(wanted, labels)));
}

std::string devices_text(const std::vector<const PlottedCase*>& cases) {
  Strings devices;
  for (const PlottedCase* each : cases) {
    const std::string device = DeviceName(each->result->device).model;
    if (!device.empty() && std::ranges::count(devices, device) == 0) devices.push_back(device);
  }
  return printable(join(devices));
}

}  // namespace paceline

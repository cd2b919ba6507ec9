// A run as the JSON that Google Benchmark writes, for its compare.py and for dashboards that read
// it.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/json.hpp"
#include "model/error.hpp"
#include "model/thread_scaling.hpp"
#include "model/units.hpp"
#include "output/exports/writers.hpp"
#include "stats/summary.hpp"

namespace paceline {
namespace {

// The columns of one case, each with a value per repetition.
using GbenchColumns = std::map<std::string, std::vector<double>>;

// A case that came from Google Benchmark keeps its name, so that it meets that tool's own files.
std::string gbench_name(const Result& result, bool several_machines) {
  const bool own = result.id.column() == gbench_driver;
  return (own ? result.id.row() : result.id.name()) +
         (several_machines ? "@" + result.machine : "");
}

std::vector<double> gbench_column(const Metric& metric, std::size_t count, double factor) {
  std::vector<double> values = metric.samples;
  if (values.size() != count) values.assign(count, metric.value);
  for (double& value : values) value *= factor;
  return values;
}

// Exact for whole multiples, which a quotient of two factors is not.
std::optional<double> nanoseconds_in(const std::string& unit) {
  const auto factor = conversion_factor(unit, "ns");
  return factor && *factor > 1 ? std::round(*factor) : factor;
}

// Empty if the case has no time.
GbenchColumns gbench_columns(const Result& result) {
  const Metric* time = result.metric("time");
  const auto to_ns = time ? nanoseconds_in(time->unit) : std::nullopt;
  if (!to_ns || result.status != Status::ok) return {};
  const std::size_t count = std::max<std::size_t>(time->samples.size(), 1);
  GbenchColumns columns;
  columns["real_time"] = columns["cpu_time"] = gbench_column(*time, count, *to_ns);
  if (result.bytes) {
    for (const double ns : columns["real_time"]) {
      columns["bytes_per_second"].push_back(*result.bytes * 1e9 / ns);
    }
  }
  for (const Metric& metric : result.metrics) {
    if (metric.name == "time" || metric.name == "real_time") continue;
    const double factor =
        metric.name == "cpu_time" ? nanoseconds_in(metric.unit).value_or(no_value) : 1;
    columns[metric.name] = gbench_column(metric, count, factor);
  }
  std::erase_if(columns, [](const auto& column) {
    return !std::ranges::all_of(column.second, [](double value) { return std::isfinite(value); });
  });
  if (!columns.contains("real_time")) return {};
  columns.try_emplace("cpu_time", columns["real_time"]);
  return columns;
}

// `pick` gives a column's value for this row. A counter never replaces one of the fields.
template <typename Pick>
void append_gbench_row(std::string& text, Json row, const GbenchColumns& columns, Pick pick) {
  for (const auto& [key, values] : columns) row.emplace(key, pick(values));
  text.append(text.empty() ? "\n  " : ",\n  ").append(dump_json(row));
}

void append_gbench_case(std::string& text, const std::string& name, std::int64_t batch,
                        const GbenchColumns& columns) {
  const std::size_t count = columns.at("real_time").size();
  Json row{
      {"name", name},         {"run_name", name}, {"run_type", "iteration"},
      {"repetitions", count}, {"threads", 1},     {"iterations", std::max<std::int64_t>(batch, 1)},
      {"time_unit", "ns"}};
  for (std::size_t i = 0; i < count; ++i) {
    row["repetition_index"] = i;
    append_gbench_row(text, row, columns, [&](const auto& values) { return values[i]; });
  }
  if (count < 2) return;
  row.erase("repetition_index");
  row.update({{"run_type", "aggregate"}, {"aggregate_unit", "time"}, {"iterations", count}});
  const auto append_aggregate = [&](const std::string& aggregate, const auto& summarise) {
    row["name"] = name + "_" + aggregate;
    row["aggregate_name"] = aggregate;
    append_gbench_row(text, row, columns, summarise);
  };
  // Google Benchmark takes the arithmetic mean of rates too.
  append_aggregate("mean", [](const auto& values) { return mean_call(values, Better::lower); });
  append_aggregate("median", median);
  append_aggregate("stddev", standard_deviation);
}

Json gbench_context(const Provenance& about, const Strings& untimed) {
  Json context{
      {"date", about.started}, {"executable", about.command_line}, {"json_schema_version", 1}};
  if (about.machines.size() == 1) {
    context["host_name"] = about.machines.begin()->second.hostname;
    context["num_cpus"] = about.machines.begin()->second.cores;
  }
  if (!about.revision.empty()) context["revision"] = about.revision;
  if (!untimed.empty()) context["not_timed"] = join(untimed, "; ");
  return context;
}

}  // namespace

std::string gbench_report(const std::vector<Record>& records) {
  const std::vector<const Run*> runs = runs_among(records);
  if (runs.size() != 1) {
    throw UserError(
        "the format gbench holds one run and no comparison, but there are {} runs; "
        "show one run at a time, or use --format json",
        runs.size());
  }
  const Run& run = *runs.front();
  const bool several_machines = std::ranges::any_of(
      run.results, [&](const Result& result) { return result.machine != run.results[0].machine; });

  // compare.py would take the zeros of an error row for a time, so such cases are only named.
  Strings untimed;
  std::string rows;
  for (const Result& result : run.results) {
    const std::string name = gbench_name(result, several_machines);
    if (const GbenchColumns columns = gbench_columns(result); !columns.empty()) {
      append_gbench_case(rows, name, result.batch, columns);
    } else {
      untimed.push_back(fmt::format(
          "{} ({})", name, result.status == Status::ok ? "no time" : to_string(result.status)));
    }
  }
  Json context = gbench_context(run.about, untimed);
  // It says how the times of several threads were scaled.
  for (const Result& result : run.results) {
    if (const auto version = result.facts.find(gbench_version_fact); version != result.facts.end())
      context[gbench_version_fact] = to_string(version->second);
  }
  return fmt::format("{{\"context\": {},\n \"benchmarks\": [{}\n ]}}\n", dump_json(context), rows);
}

}  // namespace paceline

#include "dropins/ur/baselines.hpp"

#include <algorithm>
#include <numeric>

#include "formats/foreign.hpp"
#include "import/result_file.hpp"
#include "import/ur_results.hpp"
#include "model/units.hpp"
#include "stats/summary.hpp"
#include "store/store.hpp"

namespace paceline {
namespace {

constexpr std::size_t least_ur_history = 20;

// The runner keeps a case's instruction count as a result of its own.
constexpr std::string_view runner_count_suffix = " cpu count";

// In the order of saving, which decides among runs of one date.
std::vector<fs::path> runner_result_files(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const auto& entry : fs::directory_iterator(folder, no_folder)) {
    if (entry.path().extension() == ".json") files.push_back(entry.path());
  }
  std::ranges::sort(files, {}, [](const fs::path& file) {
    return std::pair(parse_ur_file_name(file).index, file);
  });
  return files;
}

std::string date_of_file(const fs::path& file) {
  const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(file));
  return utc_time(std::chrono::duration<double>(written.time_since_epoch()).count());
}

// A stored run has this as its command line. The first generation writes a name's file anew.
std::string mark_of_runner_file(const fs::path& file) {
  const bool is_small = fs::is_regular_file(file) && fs::file_size(file) <= largest_result_file;
  return fmt::format("picked up from {} ({})", file.filename().string(),
                     is_small ? digest(read_file(file)) : "");
}

void store_runner_file(const fs::path& file, const std::string& mark, Store& store) {
  const std::vector<Record> records = read_result_file(file);
  const Run* saved = std::get_if<Run>(records.data());
  if (records.size() != 1 || saved == nullptr) {
    throw UserError("{}: it is not one saved run", file.string());
  }
  Run run = *saved;
  run.about.name = parse_ur_file_name(file).name;  // the runner goes by this too
  reading(file.string(), [&] { check_run_name(run.about.name); });
  if (run.about.started.empty()) run.about.started = date_of_file(file);
  run.about.command_line = mark;
  store.save(run);
}

// By label, in lower case. A label that two cases share belongs to neither.
using LabelledCases = std::map<std::string, const Result*>;

LabelledCases cases_by_label(const Run& run) {
  LabelledCases cases;
  for (const Result& result : run.results) {
    for (const std::string& label : runner_labels(result.id)) {
      const auto [known, is_new] = cases.emplace(lower_case(label), &result);
      if (!is_new) known->second = nullptr;
    }
  }
  std::erase_if(cases, [](const auto& entry) { return entry.second == nullptr; });
  return cases;
}

void rename_runner_results(Run& saved, const LabelledCases& cases) {
  std::vector<Result> renamed;
  std::map<const Result*, std::size_t> places;
  for (Result& result : saved.results) {
    std::string label = result.id.backend == ur_backend ? lower_case(result.id.row()) : "";
    const bool is_count = !cases.contains(label) && label.ends_with(runner_count_suffix);
    if (is_count) label.resize(label.size() - runner_count_suffix.size());
    if (!cases.contains(label)) {
      renamed.push_back(std::move(result));
      continue;
    }
    const Result* own = cases.at(label);
    result.id = own->id;
    if (!is_count && !own->metrics.empty() && !result.metrics.empty()) {
      result.metrics.front().name = own->metrics.front().name;
    }
    const auto [place, is_first] = places.emplace(own, renamed.size());
    if (is_first) {
      renamed.push_back(std::move(result));
    } else {
      std::vector<Metric>& metrics = renamed[place->second].metrics;
      metrics.insert(is_count ? metrics.end() : metrics.begin(), result.metrics.begin(),
                     result.metrics.end());
    }
  }
  saved.results = std::move(renamed);
}

std::vector<double> values_in(const std::vector<const Result*>& results, const Metric& kind) {
  std::vector<double> values;
  for (const Result* result : results) {
    const Metric* metric = result->metric(kind.name);
    const auto factor = metric ? conversion_factor(metric->unit, kind.unit) : std::nullopt;
    if (factor) values.push_back(metric->value * *factor);
  }
  return values;
}

}  // namespace

void pick_up_runner_results(const fs::path& folder, Context& context) {
  const std::vector<fs::path> files = runner_result_files(folder);
  if (files.empty()) return;
  Store store(context.workdir().store_file());
  std::set<std::string> known;
  for (const RunEntry& entry : store.entries()) known.insert(entry.about.command_line);
  std::size_t stored = 0;
  for (const fs::path& file : files) {
    try {
      const std::string mark = mark_of_runner_file(file);
      if (known.contains(mark)) continue;
      store_runner_file(file, mark, store);
      ++stored;
    } catch (const UserError& unreadable) {
      context.console().warn(fmt::format("{}; it is left out", unreadable.what()));
    }
  }
  if (stored == 0) return;
  context.console().note(
      fmt::format("picked up {} from {}", counted(stored, "run"), folder.string()));
}

std::optional<Baseline> find_ur_baseline(const std::string& name, std::size_t newest,
                                         Context& context) {
  Store store(context.workdir().store_file());
  std::vector<Run> runs = store.history(name, std::max(newest, least_ur_history));
  const bool is_other_reference = runs.empty() && (store.find(name) || fs::is_regular_file(name));
  if (is_other_reference) return fit_baseline(load_baseline(name, context), {}, {}, context);
  std::erase_if(runs, [](const Run& run) { return !run.about.complete; });
  if (runs.empty()) return std::nullopt;
  return Baseline{name, runs.front(), runs};
}

Strings runner_labels(const CaseId& id) {
  const std::string row = id.row();
  const std::size_t slash = row.find('/');
  if (slash == std::string::npos) return {row};
  return {row.substr(slash + 1), row.substr(0, slash) + " " + row.substr(slash + 1)};
}

void adopt_case_names(Baseline& baseline, const Run& run) {
  const LabelledCases cases = cases_by_label(run);
  rename_runner_results(baseline.run, cases);
  for (Run& earlier : baseline.history) rename_runner_results(earlier, cases);
}

void pool_baseline(Baseline& baseline, const std::string& how, std::size_t newest) {
  const std::size_t count = std::min(newest, baseline.history.size());
  if (count < 2) return;
  std::map<std::string, std::vector<const Result*>> by_case;
  for (std::size_t i = 0; i < count; ++i) {
    for (const Result& result : baseline.history[i].results) {
      if (result.status == Status::ok) by_case[result.id.name()].push_back(&result);
    }
  }
  baseline.label += fmt::format(" ({} of {})", how, count);
  baseline.run.results.clear();
  for (const auto& [name, results] : by_case) {
    for (Metric& metric : baseline.run.results.emplace_back(*results.front()).metrics) {
      metric.samples = values_in(results, metric);
      metric.processes.clear();
      const double sum = std::accumulate(metric.samples.begin(), metric.samples.end(), 0.0);
      metric.value = how == "median" ? median(metric.samples)
                                     : sum / static_cast<double>(metric.samples.size());
    }
  }
}

}  // namespace paceline

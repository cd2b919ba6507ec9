#include "analysis/history.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ctime>
#include <numeric>
#include <set>

#include "model/text.hpp"
#include "model/thread_scaling.hpp"

namespace paceline {
namespace {

double seconds_since_1970(const std::string& utc) {
  std::tm parts{};
  strptime(utc.c_str(), "%Y-%m-%dT%H:%M:%S", &parts);
  return static_cast<double>(timegm(&parts));
}

// What tells one machine from another: its label, host name, processor and cores.
using MachineParts = std::array<std::string, 4>;

MachineParts machine_parts(const Provenance& about, const std::string& label) {
  const auto found = about.machines.find(label);
  const Machine machine = found == about.machines.end() ? Machine{} : found->second;
  return {label, machine.hostname, machine.cpu,
          machine.cores > 0 ? counted(machine.cores, "core") : ""};
}

// Google Benchmark's files name their host, but not its processor.
void fill_in_processors(std::vector<MachineParts>& machines) {
  std::map<std::string, std::set<std::string>> by_host;
  for (const auto& [label, host, processor, cores] : machines) {
    if (!host.empty() && !processor.empty()) by_host[host].insert(processor);
  }
  for (auto& [label, host, processor, cores] : machines) {
    if (processor.empty() && by_host[host].size() == 1) processor = *by_host[host].begin();
  }
}

// Hosted CI gives each run a new host name.
void forget_one_off_host_names(std::vector<MachineParts>& machines) {
  std::map<std::string, std::size_t> visits;
  for (const MachineParts& machine : machines) ++visits[machine[1]];
  const std::size_t one_offs =
      std::ranges::count(visits, 1, [](const auto& host) { return host.second; });
  if (2 * one_offs <= visits.size()) return;
  for (MachineParts& machine : machines) {
    if (visits[machine[1]] == 1) machine[1].clear();
  }
}

std::string distinguishing_parts(const MachineParts& machine, const std::set<MachineParts>& all) {
  Strings parts;
  for (std::size_t i = 0; i < machine.size(); ++i) {
    const auto differs = [&](const MachineParts& other) {
      return other[i] != machine[i] &&
             std::equal(other.begin(), other.begin() + i, machine.begin());
    };
    if (!machine[i].empty() && std::ranges::any_of(all, differs)) parts.push_back(machine[i]);
  }
  return join(parts);
}

}  // namespace

double HistoryStep::ratio() const {
  if (step.before < 0 || step.after < 0 || of->metric.better == Better::unknown) return no_value;
  return of->metric.better == Better::lower ? step.after / step.before : step.before / step.after;
}

std::vector<HistoryStep> list_steps(const History& history) {
  std::vector<HistoryStep> steps;
  for (const CaseHistory& each : history.cases) {
    for (const HistoryLine& line : each.lines) {
      for (const Step& step : line.steps) {
        steps.push_back({&each, &history.tracks[line.track], step,
                         &history.runs[line.runs[step.at - 1]], &history.runs[line.runs[step.at]]});
      }
    }
  }
  std::ranges::stable_sort(steps, std::greater(), [](const HistoryStep& each) {
    return std::pair(each.after, std::isnan(each.ratio()) ? 0 : each.ratio());
  });
  return steps;
}

void HistoryBuilder::begin_run(const Provenance& about) {
  history_.runs.push_back({about, seconds_since_1970(about.started)});
  sources_of_run_.clear();
}

double HistoryBuilder::on_newest_scale(std::size_t number, const Result& result, double value) {
  Scale& scale = scales_.at(number);
  const std::string& metric = history_.cases[number].metric.name;
  const double seconds = history_.runs.back().seconds;
  if (seconds <= scale.seconds)
    return value * thread_scaling(result, scale.newest, metric).factor.value_or(1);
  if (const double factor = thread_scaling(scale.newest, result, metric).factor.value_or(1);
      factor != 1) {
    for (Point& seen : points_[number]) seen.value *= factor;
  }
  scale = {result, seconds};
  return value;
}

void HistoryBuilder::add(const std::string& name, const std::string& machine, double value,
                         const std::string& unit, const std::function<Result()>& load) {
  if (!std::isfinite(value)) return;
  const auto [source, is_new_source] = sources_of_run_.try_emplace(machine, sources_.size());
  if (is_new_source)
    sources_.push_back({static_cast<std::uint32_t>(history_.runs.size() - 1), machine});
  const auto [number, is_new] = case_numbers_.try_emplace(name + '\0' + unit, points_.size());
  if (is_new) {
    const Result result = load();
    const Metric& main = result.metrics.at(0);
    history_.cases.push_back({result.id, {main.name, main.unit, main.better}, result.command});
    points_.emplace_back();
    if (gbench_threads(result.id.benchmark) > 1)
      scales_.emplace(number->second, Scale{result, history_.runs.back().seconds});
  } else if (scales_.contains(number->second)) {
    value = on_newest_scale(number->second, load(), value);
  }
  std::vector<Point>& seen = points_[number->second];
  if (seen.empty() || seen.back().source != source->second) seen.push_back({source->second, value});
}

// Gives the track of each source.
std::vector<std::size_t> HistoryBuilder::make_tracks() {
  std::vector<MachineParts> machines;
  machines.reserve(sources_.size());
  for (const Source& source : sources_)
    machines.push_back(machine_parts(history_.runs[source.run].about, source.machine));
  fill_in_processors(machines);
  forget_one_off_host_names(machines);
  const std::set<MachineParts> distinct(machines.begin(), machines.end());

  std::map<std::pair<std::string, MachineParts>, std::size_t> numbers;
  const auto key_of = [&](std::size_t source) {
    return std::pair(history_.runs[sources_[source].run].about.name, machines[source]);
  };
  for (std::size_t source = 0; source < sources_.size(); ++source) numbers[key_of(source)];
  for (auto& [key, number] : numbers) {
    number = history_.tracks.size();
    history_.tracks.push_back({key.first, distinguishing_parts(key.second, distinct)});
  }
  std::vector<std::size_t> tracks(sources_.size());
  for (std::size_t source = 0; source < sources_.size(); ++source)
    tracks[source] = numbers[key_of(source)];
  return tracks;
}

History HistoryBuilder::finish() && {
  const std::vector<std::size_t> tracks = make_tracks();
  std::vector<std::uint32_t> by_date(history_.runs.size());
  std::iota(by_date.rbegin(), by_date.rend(), 0);
  std::ranges::stable_sort(by_date, {},
                           [&](std::uint32_t run) { return history_.runs[run].seconds; });
  std::vector<std::uint32_t> ranks(by_date.size());
  std::vector<HistoryRun> dated;
  for (const std::uint32_t run : by_date) {
    ranks[run] = dated.size();
    dated.push_back(std::move(history_.runs[run]));
  }
  history_.runs = std::move(dated);

  const auto rank_of = [&](const Point& seen) { return ranks[sources_[seen.source].run]; };
  for (std::size_t number = 0; number < points_.size(); ++number) {
    std::vector<Point> points = std::move(points_[number]);
    std::ranges::sort(points, {}, [&](const Point& seen) {
      return std::pair(tracks[seen.source], rank_of(seen));
    });
    std::vector<HistoryLine>& lines = history_.cases[number].lines;
    for (const Point& seen : points) {
      if (lines.empty() || lines.back().track != tracks[seen.source])
        lines.push_back({tracks[seen.source]});
      lines.back().runs.push_back(rank_of(seen));
      lines.back().values.push_back(seen.value);
    }
  }
  return std::move(history_);
}

void find_history_steps(History& history, double margin) {
  history.margin = margin;
  for (CaseHistory& each : history.cases) {
    for (HistoryLine& line : each.lines) line.steps = find_steps(line.values, margin);
  }
}

}  // namespace paceline

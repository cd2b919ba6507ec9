#include "kinds/gbench/driver/cases.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"

namespace paceline {
namespace {

// A benchmark may itself be called rolling_mean. Aggregates come as a set that includes stddev,
// and agree in their iterations.
class AggregateNames {
 public:
  explicit AggregateNames(const std::deque<GbenchRow>& rows) {
    for (const GbenchRow& row : rows) {
      if (row.name.ends_with("_stddev") || row.name.ends_with("_mean")) {
        iterations_of_[row.name].insert(row.iterations);
      }
    }
  }

  // Takes the rows in the file's order.
  void split(GbenchRow& row) {
    const auto joint = row.name.rfind('_');
    const bool may_be_one = joint != std::string::npos && row.status == Status::ok;
    const std::string base = row.name.substr(0, joint);
    if (!row.aggregate) {
      const std::string suffix = may_be_one ? row.name.substr(joint + 1) : "";
      row.aggregate = may_be_one && is_aggregate(base, suffix, row.iterations) ? suffix : "";
      if (!row.aggregate->empty()) row.name = base;
    }
    if (row.aggregate->empty()) ++repetitions_[row.name];
  }

 private:
  bool is_aggregate(const std::string& base, const std::string& suffix, double iterations) const {
    const bool is_stddev = suffix == "stddev";
    const auto partner = iterations_of_.find(base + (is_stddev ? "_mean" : "_stddev"));
    if (partner != iterations_of_.end()) return partner->second.contains(iterations);
    if (suffix != "mean" && suffix != "median") return is_stddev;
    // Where a file ends before the stddev, an aggregate's iterations still count the repetitions.
    const auto counted = repetitions_.find(base);
    return counted != repetitions_.end() && iterations > 1 && iterations == counted->second;
  }

  std::unordered_map<std::string, std::set<double>> iterations_of_;
  std::unordered_map<std::string, double> repetitions_;
};

using Namesakes = std::vector<GbenchRow*>;

// A set of aggregates ends each benchmark. A spreadsheet may have sorted it to the front.
void number_repeated_duplicates(const Namesakes& rows) {
  std::int64_t number = 1;
  std::set<std::string> aggregates;
  bool is_complete = false;  // it has repetitions, and aggregates after them
  bool has_repetitions = false;
  for (GbenchRow* row : rows) {
    const std::string aggregate = row->aggregate.value_or("");
    if (aggregate.empty() ? is_complete : aggregates.contains(aggregate)) {
      ++number;
      aggregates.clear();
      is_complete = has_repetitions = false;
    }
    if (aggregate.empty()) {
      has_repetitions = true;
    } else {
      aggregates.insert(aggregate);
      is_complete = has_repetitions;
    }
    row->instance = GbenchInstance(number, 0);
  }
}

// The library always sums up repetitions, unless they failed. So these are other benchmarks.
void number_single_duplicates(const Namesakes& rows) {
  std::int64_t number = 0;
  const GbenchRow* above = nullptr;
  for (GbenchRow* row : rows) {
    const bool fails_again = above != nullptr && row->status != Status::ok &&
                             row->status == above->status && row->message == above->message;
    if (!fails_again) ++number;
    row->instance = GbenchInstance(number, 0);
    above = row;
  }
}

bool are_repeated(const Namesakes& rows) {
  const std::string& name = rows.front()->name;
  if (const auto count = text_after(name, "/repeats:")) {
    return count->substr(0, count->find('/')) != "1";
  }
  return std::ranges::any_of(rows, [](const GbenchRow* row) { return row->aggregate != ""; });
}

using RowsByName = std::unordered_map<std::string_view, Namesakes>;

void number_duplicates(const RowsByName& report) {
  for (const auto& [name, rows] : report) {
    (are_repeated(rows) ? number_repeated_duplicates : number_single_duplicates)(rows);
  }
}

// Sets `aggregate` and `instance` for the formats that do not say: CSV, the console's table, and
// JSON before version 1.5.
// Where the file starts over, it holds another call of the program, whose rows are repetitions.
void explain_gbench_rows(std::deque<GbenchRow>& rows) {
  AggregateNames names(rows);
  RowsByName report;
  for (GbenchRow& row : rows) {
    names.split(row);
    if (row.follows_header && row.name == rows.front().name) {
      number_duplicates(std::exchange(report, {}));
    }
    if (!row.instance) report[row.name].push_back(&row);
  }
  number_duplicates(report);
}

}  // namespace

void GbenchCases::add(GbenchRow row) {
  if (row.aggregate && row.instance && waiting_.empty()) {
    pool(std::move(row));
  } else {
    waiting_.push_back(std::move(row));
  }
}

void GbenchCases::pool(GbenchRow row) {
  const std::string aggregate = row.aggregate.value_or("");
  const auto [known, is_new] =
      index_of_.try_emplace({row.name, row.instance.value_or(GbenchInstance())}, results_.size());
  if (is_new) results_.push_back({.id = {.benchmark = row.name, .backend = gbench_driver}});
  const std::size_t index = known->second;
  Result& result = results_[index];
  const bool is_centre = aggregate.empty() || aggregate == "median";
  if (row.coarse && is_centre) result.doubts = {{"the table rounds its time by more than 1%"}};
  if (row.status != Status::ok) {
    if (result.status == Status::failed) return;
    result.status = row.status;
    result.message = row.message;
  } else if (aggregate.empty()) {
    for (const Metric& number : row.numbers) pool_sample(result, number);
    result.batch =
        static_cast<std::int64_t>(row.iterations > 0 ? std::min(row.iterations, 1e18) : 0);
  } else if (result.metrics.empty() &&
             (aggregate == "median" || (aggregate == "mean" && !stand_ins_.contains(index)))) {
    stand_ins_[index] = std::move(row.numbers);
  }
}

// Not in the order of the rows, which --benchmark_enable_random_interleaving shuffles.
void GbenchCases::number_duplicates() {
  const std::string* above = nullptr;
  std::int64_t number = 0;
  for (const auto& [key, index] : index_of_) {
    number = above != nullptr && *above == key.first ? number + 1 : 1;
    if (number > 1) results_[index].id.params[occurrence_param] = number;
    above = &key.first;
  }
}

std::vector<Result> GbenchCases::finish(Untimed untimed) {
  explain_gbench_rows(waiting_);
  for (; !waiting_.empty(); waiting_.pop_front()) pool(std::move(waiting_.front()));
  number_duplicates();
  for (const auto& [index, numbers] : stand_ins_) {
    if (!results_[index].metrics.empty()) continue;
    for (const Metric& number : numbers) pool_sample(results_[index], number);
  }
  const auto has_no_time = [](const Result& result) {
    return result.status == Status::ok && result.metrics.empty();
  };
  if (untimed == Untimed::left_out) std::erase_if(results_, has_no_time);
  for (Result& result : results_) {
    if (has_no_time(result)) {
      result.status = Status::skipped;
      result.message = "the file has no repetition, median or mean for it, only other aggregates";
    }
    settle(result);
  }
  return std::move(results_);
}

Run gbench_text_run(GbenchCases cases, std::string_view text) {
  Run run{.results = cases.finish(GbenchCases::Untimed::skipped)};

  const auto machine_at = text.find("Run on (");
  if (machine_at == std::string_view::npos) return run;
  LineScanner context(text.substr(0, machine_at));
  while (const auto line = context.next()) {
    if (std::string date = utc_time(line->text); !date.empty()) run.about.started = std::move(date);
    if (line->text.starts_with("Running ")) run.about.command_line = line->text.substr(8);
  }
  const std::string_view machine = *text_after(text, "Run on (");
  const Value cores = value_of_text(machine.substr(0, machine.find(' ')));
  if (const auto* count = std::get_if<std::int64_t>(&cores)) {
    run.about.machines[local_machine].cores = *count;
  }
  return run;
}

bool is_gbench_fit(std::string_view name) {
  return name.ends_with("_BigO") || name.ends_with("_RMS");
}

std::optional<Metric> gbench_time(const std::string& name, double value, std::string_view unit) {
  Metric time = metric_in(unit, value, name);
  if (time.unit != "s") return {};
  return time;
}

}  // namespace paceline

#include "kinds/gbench/driver/cases.hpp"

#include <algorithm>

#include "formats/foreign.hpp"
#include "formats/scan.hpp"
#include "kinds/gbench/driver/duplicates.hpp"

namespace paceline {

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

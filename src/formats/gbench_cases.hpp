// Turns Google Benchmark's rows into results, whichever of its three formats they were read from.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/run.hpp"

namespace paceline {

struct GbenchRow {
  std::string name;
  // Empty text for a repetition. Not set where only the end of `name` can tell.
  std::optional<std::string> aggregate;
  double iterations = 0;
  Status status = Status::ok;
  std::string message;
  std::vector<Metric> numbers;
  bool coarse = false;  // its time is printed with too few digits to judge a change by
};

class GbenchCases {
 public:
  void add(GbenchRow row);

  // A name with neither repetitions, median nor mean is left out, or listed as skipped.
  enum class Untimed { left_out, skipped };
  std::vector<Result> finish(Untimed untimed);

 private:
  bool sums_up(const std::string& base, const std::string& suffix, double iterations) const;
  void split_aggregate(GbenchRow& row) const;
  void pool(GbenchRow row);

  std::deque<GbenchRow> waiting_;  // from the first row that later ones must explain
  std::unordered_map<std::string, double> iterations_of_;
  std::unordered_map<std::string, std::size_t> index_of_;
  std::vector<Result> results_;
  std::unordered_map<std::size_t, std::vector<Metric>> stand_ins_;
};

// For the text formats, whose lines of context give the date and the machine.
Run gbench_text_run(GbenchCases cases, std::string_view text);

// Whether the name is that of a fitted complexity, which is no case.
bool is_gbench_fit(std::string_view name);

// Empty if `unit` is no unit of time.
std::optional<Metric> gbench_time(const std::string& name, double value, std::string_view unit);
Metric gbench_counter(const std::string& name, double value);

}  // namespace paceline

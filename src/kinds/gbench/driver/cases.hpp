// Turns Google Benchmark's rows into results, whichever of its three formats they were read from.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "kinds/gbench/driver/row.hpp"
#include "model/run.hpp"

namespace paceline {

class GbenchCases {
 public:
  void add(GbenchRow row);

  // Later benchmarks of one name get the parameter `occurrence`.
  // A name with neither repetitions, median nor mean is left out, or listed as skipped.
  enum class Untimed { left_out, skipped };
  std::vector<Result> finish(Untimed untimed);

 private:
  void pool(GbenchRow row);
  void number_duplicates();

  std::deque<GbenchRow> waiting_;  // from the first row that later ones must explain
  std::map<std::pair<std::string, GbenchInstance>, std::size_t> index_of_;
  std::vector<Result> results_;
  std::unordered_map<std::size_t, std::vector<Metric>> stand_ins_;
};

// For the text formats, whose lines of context give the date and the machine.
Run gbench_text_run(GbenchCases cases, std::string_view text);

// Whether the name is that of a fitted complexity, which is no case.
bool is_gbench_fit(std::string_view name);

// Empty if `unit` is no unit of time.
std::optional<Metric> gbench_time(const std::string& name, double value, std::string_view unit);

}  // namespace paceline

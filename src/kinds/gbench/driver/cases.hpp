// Turns Google Benchmark's rows into results, whichever of its three formats they were read from.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/result.hpp"
#include "model/run.hpp"

namespace paceline {

// Tells benchmarks of one name apart, in the order of the program's list.
using GbenchInstance = std::pair<std::int64_t, std::int64_t>;

struct GbenchRow {
  std::string name;
  // Empty text for a repetition. Not set where only the end of `name` can tell.
  std::optional<std::string> aggregate;
  std::optional<GbenchInstance> instance;  // not set where only the other rows can tell
  double iterations = 0;
  Status status = Status::ok;
  std::string message;
  std::vector<Metric> numbers;
  bool coarse = false;          // its time is printed with too few digits to judge a change by
  bool follows_header = false;  // the same that the file starts with
};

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

// What the readers of other tools' results share: metrics, distinct cases, dates and errors.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"
#include "model/run.hpp"

namespace paceline {

// Numbers the second and later cases to which a file gives the same name.
inline constexpr const char* occurrence_param = "occurrence";

// A metric without samples. Its unit gives its name (time, bandwidth, rate, instructions or value)
// and its direction: higher for a rate, lower for a time, a size, instructions, cycles or energy,
// and otherwise unknown. A time is converted to seconds.
Metric metric_in(std::string_view unit, double value);

// The same, under another name.
Metric metric_in(std::string_view unit, double value, const std::string& name);

// A counter of Google Benchmark. Its direction is unknown, unless the name says that it is a rate
// or is one of the library's own.
Metric gbench_counter(const std::string& name, double value);

// Its value is the samples' median.
Metric metric_of_samples(Metric kind, std::vector<double> samples);

// Adds the value of `sample` to the samples of that metric. `settle` must follow.
void pool_sample(Result& result, const Metric& sample);

// Sets each value to the median of its samples, or removes the metrics of a case that is not ok.
void settle(Result& result);

// Makes that metric the main one, if the result has it.
void put_first(Result& result, std::string_view metric);

void mark_wrong(Result& result, std::string_view message);

// An integer or a real number if the text is just how one is written, and else the text.
Value value_of_text(std::string_view text);

void number_repeated_cases(std::vector<Result>& results);

// As Provenance::started has it. A time without a zone counts as UTC. Empty unless the text starts
// with year, month and day, in that order.
std::string utc_time(std::string_view text);
std::string utc_time(double unix_seconds);

// Calls `read`, and puts `origin` in front of its error.
template <typename Read>
auto reading(const std::string& origin, Read read) {
  try {
    return read();
  } catch (const UserError& error) {
    throw UserError("{}: {}", origin, error.what());
  }
}

}  // namespace paceline

// Reads Google Benchmark's reports: its JSON, its CSV and the console's table.
#pragma once

#include <string>
#include <vector>

#include "formats/known_format.hpp"

namespace paceline {

// A result for each benchmark, with its repetitions pooled as samples. The metrics are `time` (wall
// clock), `cpu_time` and the counters; `batch` is the iterations of a repetition. Aggregates are no
// samples: a median or mean stands in only where there is nothing else.
std::vector<Result> read_gbench_json(const std::string& text, const std::string& origin);

KnownFormats gbench_formats();  // the three of JSON, and then these two
KnownFormat gbench_csv_format();
KnownFormat gbench_console_format();

}  // namespace paceline

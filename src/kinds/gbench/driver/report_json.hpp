// Reads the JSON that Google Benchmark writes.
#pragma once

#include <string>
#include <vector>

#include "formats/json.hpp"
#include "model/run.hpp"

namespace paceline {

// A result for each benchmark, with its repetitions pooled as samples. The metrics are `time` (wall
// clock), `cpu_time` and the counters; `batch` is the iterations of a repetition. Aggregates are no
// samples: a median or mean stands in only where there is nothing else.
std::vector<Result> read_gbench_json(const std::string& text, const std::string& origin);

bool has_gbench_rows(const Json& file);

// With date and machine. A name that has only other aggregates, such as stddev, is skipped.
Run run_from_gbench_json(const Json& file);

// The same, row by row, for a text that opens as the library writes it.
bool opens_as_gbench_json(std::string_view text);
Run run_from_gbench_text(std::string_view text, const std::string& origin);

// The same for a report on stdout, among the other lines that the program printed.
bool has_gbench_json_inside(std::string_view text);
Run run_from_gbench_json_inside(std::string_view text);

}  // namespace paceline

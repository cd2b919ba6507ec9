// One call of a command whose output is read: its metrics, its named results and its checks.
#pragma once

#include "drivers/program_call.hpp"
#include "model/metric_pattern.hpp"

namespace paceline {

struct ReadCall {
  Exit exit;
  std::string printed;   // stdout
  std::string errors;    // the head and the tail of stderr
  std::string reported;  // the file with the metrics, or else stdout again
};

// What an earlier call left in the file is never taken. `log` gets what the program printed.
// Throws CaseEnded.
ReadCall call_and_read(const Program& program, double timeout, std::string& log);

// Each throws CaseEnded with the status `wrong` if the program has that check, and it fails.
void check_by_pattern(const Program& program, const ReadCall& call);
void check_by_command(const Program& program, const ReadCall& call, double timeout);

// The result of that name in the program's format; without a name, its only one.
Result reported_result(const Program& program, const ReadCall& call, const std::string& name);

// Calls the program once, unless its format always has one result. That one's name is empty.
Strings list_reported_results(const Program& program, double timeout);

// With times in seconds. Throws CaseEnded if one is not found, or is only a part of a number.
std::vector<Metric> printed_metrics(const std::vector<MetricPattern>& wanted,
                                    std::string_view text);

}  // namespace paceline

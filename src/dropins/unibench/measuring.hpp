// `paceline unibench`: one of UniBench's benchmarks, on a device and on one CPU thread.
#pragma once

#include "dropins/unibench/names.hpp"
#include "request/context.hpp"

namespace paceline {

struct UnibenchOutcome {
  std::vector<Result> failures;  // if there are any, nothing below is known
  std::string device;
  double device_seconds = 0;  // with the transfers
  double cpu_seconds = 0;
  std::int64_t mismatches = 0;  // of the device's answer and of the CPU's, against the reference
};

// `request` has one back end, and the options. These give what failed.
std::vector<Result> compile_unibench(const UnibenchEntry& entry, const Request& request,
                                     Context& context);
UnibenchOutcome run_unibench(const UnibenchEntry& entry, const Request& request, Context& context);

}  // namespace paceline

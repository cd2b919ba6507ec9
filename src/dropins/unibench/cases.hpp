// Builds and measures one of UniBench's names, on a device and on `serial`.
#pragma once

#include "dropins/unibench/names.hpp"
#include "request/context.hpp"
#include "request/request.hpp"

namespace paceline {

struct UnibenchOutcome {
  std::vector<Result> failures;  // if there are any, nothing below is known
  std::string device;
  bool is_gpu = false;
  double device_seconds = 0;  // with the transfers
  double cpu_seconds = 0;
  std::int64_t mismatches = 0;  // of the device's answer and of the CPU's, against the reference
};

// An offload GPU, else another back end's GPU, else a CPU. It tries them with `entry`, on the
// machine of `request`, and notes why it passes over OpenMP offload.
std::string best_unibench_backend(const UnibenchEntry& entry, const Request& request,
                                  Context& context);

// `request` has one back end, and the options. Compiling gives what failed.
std::vector<Result> compile_unibench(const UnibenchEntry& entry, const Request& request,
                                     Context& context);
UnibenchOutcome run_unibench(const UnibenchEntry& entry, const Request& request, Context& context);

}  // namespace paceline

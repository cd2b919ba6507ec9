#include "commands/probe_job.hpp"

#include "analysis/probe_readings.hpp"
#include "pipeline/record/run_recorder.hpp"

namespace paceline {
namespace {

// Each case on a device costs seconds of set-up, so those that cannot raise a ceiling are left out.
const Strings& needless_probe_cases() {
  static const Strings patterns{"latency.*@omp$",
                                "level=L.*@(omp-target|opencl|sycl)",
                                "level=L3.*@cuda",
                                "level=L.*pattern=(add|accumulate|update).*@cuda",
                                "pattern=(copy|accumulate|update).*@(omp-target|opencl|sycl)",
                                "level=memory/pattern=(copy|accumulate|update).*@cuda"};
  return patterns;
}

}  // namespace

Run probe_devices(Request request, Context& context) {
  request.whats = {probe_name, "overhead/completion/kernels=1,256/order=in"};
  request.excludes = needless_probe_cases();
  return measure_errand({.kind = Errand::Kind::probe, .request = request}, probe_name, context);
}

}  // namespace paceline

#include "meters/transfers.hpp"

#include "core/clock.hpp"
#include "core/device.hpp"

namespace paceline::detail {
namespace {

Reading part_time(const char* name, double seconds) {
  return {name, "s", Better::lower, seconds};
}

// Up to three samples: one will do for a transfer that takes long.
std::vector<double> time_transfer(GpuMonitor& gpu, FunctionRef<> transfer) {
  std::vector<double> samples;
  while (samples.empty() || (samples.size() < 3 && samples.back() < 0.02)) {
    const double seconds = host_seconds(transfer);
    if (!gpu.must_retake(seconds)) samples.push_back(seconds);
  }
  return samples;
}

}  // namespace

RoundTrip time_round_trip(Arrays& arrays, FunctionRef<long> work) {
  RoundTrip trip;
  const Stopwatch stopwatch;
  arrays.upload();
  trip.uploaded = stopwatch.seconds();
  work(1);
  device().finish();
  trip.computed = stopwatch.seconds();
  arrays.download();
  trip.downloaded = stopwatch.seconds();
  return trip;
}

std::vector<Reading> TransferMeter::readings(double calls) const {
  return {part_time("upload", last_->uploaded / calls),
          part_time("kernel", (last_->computed - last_->uploaded) / calls),
          part_time("download", (last_->downloaded - last_->computed) / calls)};
}

void time_transfers_apart(Arrays& arrays, GpuMonitor& gpu, MetricList& metrics) {
  std::vector<double> downloads;
  if (!arrays.checked().empty()) downloads = time_transfer(gpu, [&] { arrays.download(); });
  if (!arrays.where(&Array::has_initial_values).empty()) {
    for (const double seconds : time_transfer(gpu, [&] { arrays.upload(); })) {
      metrics.add(part_time("upload", seconds));
    }
  }
  for (const double seconds : downloads) metrics.add(part_time("download", seconds));
}

}  // namespace paceline::detail

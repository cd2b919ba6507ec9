#include "meters/meters.hpp"

#include <utility>

namespace paceline::detail {

// A line for each meter. One that costs time, or that few users want, should depend on an option.
Meters::Meters([[maybe_unused]] const Options& options, const RoundTrip* round_trip) {
  if (round_trip != nullptr) add(std::make_unique<TransferMeter>(*round_trip));
}

void Meters::add(std::unique_ptr<Meter> meter) {
  meters_.push_back(std::move(meter));
}

void Meters::start() {
  for (const auto& meter : meters_) meter->start();
}

void Meters::stop() {
  for (std::size_t left = meters_.size(); left > 0; --left) meters_[left - 1]->stop();
}

void Meters::read(double calls, MetricList& metrics) const {
  for (const auto& meter : meters_) {
    for (const Reading& reading : meter->readings(calls)) metrics.add(reading);
  }
}

}  // namespace paceline::detail

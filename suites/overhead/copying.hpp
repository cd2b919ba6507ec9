// Times copies between the host and the device, in the direction of the parameter `to`.
#pragma once

#include <algorithm>
#include <vector>

#include "overhead.hpp"

namespace paceline::suites {

enum class HostSide { pageable, pinned };

// A sample is `batch` copies, each with the wait for it.
inline void time_copies(Case& c, long bytes, HostSide side, long batch) {
  const std::string to = c.text("to");
  const bool to_device = to == "device";
  if (!to_device && to != "host") throw std::runtime_error("to=" + to + ": it is device or host");
  auto sent = c.input<uint8_t>("sent", bytes);
  auto arrived = c.output<uint8_t>("arrived", bytes);
  c.bytes(bytes);
  c.reference([&] { std::ranges::copy(sent.initial(), arrived.expected().begin()); });

  // The target starts as zeros, which no input has. The other half of the round trip is not timed.
  const auto queue = open_queue(Order::in);
  queue->allocate(bytes);
  const std::vector<uint8_t> zeros(to_device ? bytes : 0, 0);
  std::vector<uint8_t> landed = zeros;
  std::vector<uint8_t> ordinary(bytes, 0);
  auto* host =
      side == HostSide::pinned ? static_cast<uint8_t*>(queue->pin(bytes)) : ordinary.data();
  queue->upload(to_device ? zeros.data() : sent.initial().data(), bytes);
  std::ranges::fill(std::span(host, bytes), 0);
  if (to_device) std::ranges::copy(sent.initial(), host);

  const auto copy_once = [&] {
    if (to_device) {
      queue->upload(host, bytes);
    } else {
      queue->download(host, bytes);
    }
  };
  const auto report_and_clear = [&] {
    if (to_device) queue->download(landed.data(), bytes);
    arrived.write(to_device ? landed.data() : host);
    if (to_device) {
      queue->upload(zeros.data(), bytes);
    } else {
      std::ranges::fill(std::span(host, bytes), 0);
    }
  };
  c.run_on_host(batch, copy_once, report_and_clear);
}

}  // namespace paceline::suites

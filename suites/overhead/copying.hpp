// Checks copies, and times those between the host and the device.
#pragma once

#include <algorithm>
#include <vector>

#include "overhead.hpp"

namespace paceline::suites {

enum class HostSide { pageable, pinned };

// Bytes that must arrive in several copies, one after the other. A target starts as zeros, which no
// input has.
class CopiedBytes {
 public:
  CopiedBytes(Case& c, long bytes, long copies)
      : sent(c.input<uint8_t>("sent", bytes)),
        arrived(c.output<uint8_t>("arrived", copies * bytes)) {
    c.bytes(bytes);
    c.reference([&] {
      for (long at = 0; at < arrived.size(); ++at) arrived.expected(at) = sent[at % bytes];
    });
  }

  // These two are for a target in the queue's device memory, at `offset`.
  void clear(Queue& queue, long offset) {
    staged_.assign(arrived.size(), 0);
    queue.upload(staged_.data(), staged_.size(), offset);
  }
  void report_and_clear(Queue& queue, long offset) {
    queue.download(staged_.data(), staged_.size(), offset);
    arrived.write(staged_.data());
    clear(queue, offset);
  }

  Buffer<uint8_t> sent;
  Buffer<uint8_t> arrived;

 private:
  std::vector<uint8_t> staged_;
};

// In the direction of the parameter `to`. A sample is `batch` copies, each with the wait for it.
// The other half of the round trip is not timed.
inline void time_copies(Case& c, long bytes, HostSide side, long batch) {
  const bool to_device = is_first_of(c, "to", "device", "host");
  CopiedBytes data(c, bytes, 1);
  const auto queue = open_queue(Order::in);
  queue->allocate(bytes);
  std::vector<uint8_t> ordinary(bytes, 0);
  auto* host =
      side == HostSide::pinned ? static_cast<uint8_t*>(queue->pin(bytes)) : ordinary.data();

  if (to_device) {
    std::ranges::copy(data.sent.initial(), host);
    data.clear(*queue, 0);
    c.run_on_host(
        batch, [&] { queue->upload(host, bytes); }, [&] { data.report_and_clear(*queue, 0); });
    return;
  }
  queue->upload(data.sent.initial().data(), bytes);
  std::fill_n(host, bytes, 0);
  const auto report_and_clear = [&] {
    data.arrived.write(host);
    std::fill_n(host, bytes, 0);
  };
  c.run_on_host(batch, [&] { queue->download(host, bytes); }, report_and_clear);
}

}  // namespace paceline::suites

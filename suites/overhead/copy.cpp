// A small copy between ordinary host memory and the device, with the wait for it.
#include <utility>
#include <vector>

#include "overhead.hpp"

using namespace paceline::suites;

void copy(paceline::Case& c) {
  const std::string to = c.text("to");
  const bool to_device = to == "device";
  if (!to_device && to != "host") throw std::runtime_error("to=" + to + ": it is device or host");
  const long bytes = c.param("bytes");
  auto sent = c.input<uint8_t>("sent", bytes);
  auto arrived = c.output<uint8_t>("arrived", bytes);
  c.bytes(bytes);
  c.reference([&] {
    for (long i = 0; i < bytes; ++i) arrived.expected(i) = sent[i];
  });

  // The target starts as zeros, which no input has. The other half of the round trip is not timed.
  const uint8_t* source = sent.initial().data();
  std::vector<uint8_t> landing(bytes, 0);
  const auto queue = open_queue(Order::in);
  queue->allocate(bytes);
  queue->upload(to_device ? landing.data() : source, bytes);

  const auto copy_once = [&] {
    if (to_device) {
      queue->upload(source, bytes);
    } else {
      queue->download(landing.data(), bytes);
    }
  };
  bool is_reported = false;
  const auto report_first_copy = [&] {
    if (std::exchange(is_reported, true)) return;
    if (to_device) queue->download(landing.data(), bytes);
    arrived.write(landing.data());
  };
  c.run_on_host(waited_batch, copy_once, report_first_copy);
}

PACELINE_BENCHMARK(copy)
    .about("host time of a small copy to or from the device, until it is done")
    .param("to", {"device", "host"})
    .param("bytes", {8, 1L << 10, 64L << 10})
    .OVERHEAD_BACKENDS;
